"""Files of prose, without annotation: one document a file."""

from coreftree.formats.documents import docx, mail, pdf, subtitles
from coreftree.formats.documents.html import is_html
from coreftree.formats.documents.markups import check_markup, with_markup
from coreftree.formats.documents.plain import reader
from coreftree.formats.format import Format

__all__ = ["FORMATS", "check_markup", "with_markup"]

FORMATS = (
    Format("txt", (".txt",), "prose", read=reader("txt", None)),
    Format("markdown", (".md", ".markdown"), "prose", read=reader("markdown", "markdown")),
    Format("html", (".html", ".htm", ".xhtml"), "prose", read=reader("html", "html"), recognises=is_html),
    Format("srt", (".srt",), "prose", read=reader("srt", "srt"), recognises=subtitles.is_srt),
    Format("vtt", (".vtt",), "prose", read=reader("vtt", "vtt"), recognises=subtitles.is_vtt),
    Format("eml", (".eml", ".mbox"), "prose", read=mail.cut_documents, recognises=mail.is_mail),
    Format("pdf", (".pdf",), "prose", read_binary=pdf.cut_documents, recognises=pdf.is_pdf),
    Format("docx", (".docx",), "prose", read_binary=docx.cut_documents),
)
