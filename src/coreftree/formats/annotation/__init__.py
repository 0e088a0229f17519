"""The files of annotation tools: predictions go out to be corrected, and come back as training data."""

from functools import partial

from coreftree.formats.annotation import brat, foreign, label_studio, prodigy, webanno, webanno_writer
from coreftree.formats.annotation.folder import check_output
from coreftree.formats.annotation.placing import record_without_markup
from coreftree.formats.format import Format
from coreftree.formats.json import e2e
from coreftree.formats.json.e2e_relatives import is_word_level

FORMATS = (
    Format("unreadable", read=foreign.cut_documents, recognises=foreign.recognises),
    Format(
        "brat",
        (".ann",),
        read=brat.cut_documents,
        recognises=brat.recognises,
        may_be_empty=True,
        companions=brat.companions,
        line=record_without_markup,
        save=brat.write,
        check_output=partial(check_output, "brat", ".ann"),
    ),
    Format(
        "webanno",
        (".tsv",),
        read=webanno.cut_documents,
        recognises=webanno.recognises,
        line=record_without_markup,
        save=webanno_writer.write,
        check_output=partial(check_output, "webanno", ".tsv"),
    ),
    Format(
        "label-studio",
        read=label_studio.cut_documents,
        recognises=label_studio.recognises,
        line=record_without_markup,
        save=label_studio.write,
    ),
    Format("prodigy", read=prodigy.cut_documents, recognises=prodigy.recognises),
    Format("wl-coref", read=e2e.cut_documents, recognises=is_word_level, tokens_only=True),
)
