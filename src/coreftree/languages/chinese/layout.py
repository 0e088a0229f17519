"""The Chinese words that tell how a plain text is laid out, in simplified and traditional characters."""

from coreftree.languages.language import words
from coreftree.languages.layout_words import LayoutWords

LAYOUT = LayoutWords(
    signposts=words(
        """
        注 註 注意 备注 備註 提示 警告 例 例如 比如 如下 摘要 关键词 關鍵詞 简介 簡介 背景 目的 方法 结果 結果
        结论 結論 总结 總結 原因 标题 標題 主题 主題 作者 来源 來源 编辑 編輯 日期 时间 時間 地点 地點 地址
        电话 電話 邮箱 郵箱 网址 網址 姓名 名称 名稱 性别 性別 年龄 年齡 职业 職業 价格 價格 类型 類型
        内容 內容 优点 優點 缺点 缺點 步骤 步驟 附件 议程 議程 出席 发件人 寄件者 收件人 收件者 抄送 图 圖 表
        首先 其次 最后 最後 另外 第一 第二 第三 状态 狀態
        """
    ),
    spoken="[我你您咱吗嗎呢吧]|谢谢|謝謝|好的",
    third_person="[他她]",
    # A verb of saying counts only at the end, since names hold these characters too.
    narration=r"[了着著的是们們我你他她]|一[个個声聲]|(?<=.)[说說道问問答想喊叫曰称稱讲講写寫]$"
    r"|(?:表示|指出|认为|認為|强调|強調|补充|補充|解释|解釋|包括|如下)$",
    page_label=r"第 ?\d{1,4} ?[页頁](?:[ ,，/]{0,3}共 ?\d{1,4} ?[页頁])?",
)
