"""The English words that shape names: roles, joiners, and the nouns that tell what a name stands for."""

from __future__ import annotations

from coreftree.languages.language import table, words
from coreftree.surface.columns import Columns
from coreftree.surface.words import ORGANIZATION, PERSON, PLACE

# All words are in lower case and without full stops.
GENDER_OF_TITLE = table({
    "mr mister sir lord king prince duke emperor father brother uncle baron count earl sheikh": "masculine",
    "mrs ms miss madam madame mme lady dame queen princess duchess empress mother sister aunt baroness "
    "countess": "feminine",
})  # fmt: skip
HONORIFICS = frozenset(GENDER_OF_TITLE) | words("mx dr doctor pope")
"""They stay before a name of one word, which may not tell who is meant without them."""
RANKS = words("duke duchess earl count countess baron baroness prince princess marquess marquis viscount")
"""With "of" and a place, they make a name."""
ROLES = HONORIFICS | RANKS | words(
    "prof professor rev reverend fr hon president pres vice senator sen representative rep congressman "
    "congresswoman judge justice minister premier chancellor governor gov mayor secretary ambassador "
    "councillor councilman councilwoman commissioner speaker attorney chairman chairwoman chair director "
    "executive ceo cfo cto coo officer manager founder editor spokesman spokeswoman spokesperson leader "
    "chief coach captain capt general gen colonel col major maj lieutenant lt sergeant sgt corporal admiral "
    "adm commander marshal brigadier inspector detective constable sheriff superintendent agent bishop "
    "archbishop cardinal rabbi imam pastor sultan tsar nurse deputy mp honorable honourable "
    "mufti taoiseach"
)  # fmt: skip
OFFICES = words(
    "president senator representative minister chancellor governor mayor secretary ambassador commissioner "
    "chairman director executive ceo officer manager editor leader professor fellow adviser advisor "
    "assistant scholar attorney lecturer administrator member"
)
"""Nobody's name ends in one of these."""
SURNAMES_TOO = words(
    "hill hills park hall church law lake forest bay bridge street beach castle temple fleet"
)
ROLE_MODIFIERS = words("former late acting senior junior prime head assistant associate then")
DECORATIONS = words("obe mbe cbe kbe dbe frs frse qc kc mp phd md esq dso jp frsa ac ao om oc")
TYPE_OF_NOUN = table({
    "academy administration agency airline airlines airways alliance army assembly association authority "
    "band bank battalion board brigade broadcaster brothers bureau cabinet charity choir church club "
    "coalition college command commission committee company conglomerate congress consortium cooperative "
    "corporation corps council court department diocese directorate division duo electronics enterprises "
    "ensemble entertainment faculty federation firm fleet force forces foundation front fund government "
    "group guard guild holdings industries infantry institute institution insurance label laboratories "
    "laboratory labs league legislature manufacturer media ministry motors movement nations navy network "
    "newspaper office orchestra organisation organization parliament partners party pharmaceuticals pictures "
    "police press productions publisher publishers publishing quartet railroad railway railways records "
    "regiment retailer rovers school seminary senate service services society solutions squadron startup "
    "studios subsidiary systems team technologies tribunal trio trust union united university ventures "
    "wanderers brotherhood exchange syndicate gazette tribune herald synod polytechnic conservatory "
    "books comics news sports wing": ORGANIZATION,
    "abbey airport area arena avenue basin bay beach borough boulevard bridge building canal canyon capital "
    "castle cathedral cemetery city coast commune country county creek desert district empire falls forest "
    "garden gardens gulf hall harbor harbour highway hill hills island islands kingdom lake mount mountain "
    "mountains municipality neighborhood neighbourhood ocean palace parish park peninsula prefecture "
    "province region republic river road sea square stadium state states strait street suburb temple "
    "territory tower town township valley village": PLACE,
    "battle championship championships crisis cup election festival games massacre olympics rebellion "
    "revolution siege summit tour tournament war": "event",
    "act agreement album award awards book code constitution convention film game law medal novel plan "
    "policy prize program programme report series show single song standard treaty": "abstract",
})  # fmt: skip
"""The noun that heads a name ("Leeds University") or describes its bearer ("Leeds is a city")."""
TRADES = words(
    "aerospace air aircraft artillery associates athletic aviation broadcasting caucus cavalry cf chamber "
    "channel chemical chemicals communications conference electric energy engineering financial films foods "
    "global guards hospital international journal library line lines marines motor museum music mutual oil "
    "online petroleum post productions racing radio rifles sc secretariat software sons steel studio "
    "telecom television times transport tv unit works"
)
"""At the end of a name they suggest an organisation, though as nouns they mean other things."""
TYPE_OF_CLASS = {
    "person": PERSON, "group": ORGANIZATION, "location": PLACE, "event": "event", "artifact": "object",
    "communication": "abstract", "animal": "animal", "plant": "plant", "substance": "substance",
}  # fmt: skip
"""By WordNet's class of any other noun."""

GREETINGS = words("dear hi hello hey thanks")
DATES = words(
    "january february march april may june july august september october november december jan feb aug sep "
    "sept oct nov dec monday tuesday wednesday thursday friday saturday sunday bc ad bce ce am pm utc gmt"
)
PERSON_OF_PRONOUN = table({
    "i me my mine myself": "I", "we us our ours ourselves": "we", "you your yours yourself yourselves": "you",
})  # fmt: skip
_HUMAN = ("masculine", "feminine", "human")


def is_given_name(c: Columns, word: str) -> bool:
    entry = c.look_up(word)
    common = bool(entry.category) and entry.counted not in _HUMAN
    return entry.given in _HUMAN and not common and word not in ROLES and word not in ROLE_MODIFIERS


def is_common(c: Columns, word: str) -> bool:
    """Whether the word is a common noun."""
    if word in TYPE_OF_NOUN or word in ROLES or c.look_up(word).category:
        return True
    return len(word) > 4 and word[-1] == "s" and bool(c.look_up(word[:-1]).category)
