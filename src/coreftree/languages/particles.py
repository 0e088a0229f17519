"""The small words of personal names, which a name keeps in a text of any language."""

from coreftree.languages.language import words

PARTICLES = words("de del della der den des di da do dos du la le van von y bin ibn al el ap af zu ter")
