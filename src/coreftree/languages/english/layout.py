"""The English words that tell how a plain text is laid out."""

from pathlib import Path

from coreftree.languages.language import words
from coreftree.languages.layout_words import LayoutWords

LAYOUT = LayoutWords(
    signposts=words(
        """
        note notes nb ps p.s. warning caution important tip hint update updated edit correction source sources
        example examples summary abstract background method methods result results conclusion conclusions
        objective objectives purpose aim aims goal goals design findings discussion keywords context
        title subtitle author authors by date time place location venue from to cc bcc subject re sent name
        email e-mail phone tel fax address website url description definition status type category tags price
        total pros cons problem solution cause effect fix reason step figure fig. table chapter section part
        item rule option day week phase stage level act scene input output error info debug warn usage args
        returns attendees present participants agenda action actions decision topic disclaimer photo image
        credit related see read before after first second third next finally however also ingredients
        directions todo strengths weaknesses advantages disadvantages benefits risks age role position
        experience education skills introduction history overview biography career life legacy plot reception
        references contents preface appendix article lesson exercise details information attn. dear one two
        three monday tuesday wednesday thursday friday saturday sunday the a an in on for this that it he she
        we they
        """
    ),
    name_like_signposts=words("a day"),
    spoken=r"\bI\b|(?i:\b(?:you|your|we|my|me|our|yes|yeah|okay|ok|thanks|hi|hello|sorry|please)\b)",
    third_person=r"(?:He|She|His|Her|They)\b",
    leads_on=r"\b(?:a|an|the|of|in|on|at|to|by|for|from|with|and|or|but|as|that|than|when|is|are|was|were"
    r"|his|her|its|their|said|told|Mrs?\.?|Ms\.?|Dr\.?)",
    page_label=r"(?i:page|p\.) ?\d{1,4}(?: ?(?:of|/) ?\d{1,4})?|\d{1,4} of \d{1,4}",
    conjunctions=words("and or"),
    name_prefixes=words("mc mac"),
    endings=words(
        "able ally ance berg bury dale field ford land less ling ness ship some stein stone ville ward well "
        "wick wise wood worth"
    ),
    vocabulary=Path(__file__).resolve().parents[2] / "bundled" / "front-end-en" / "vocabulary.json",
)
