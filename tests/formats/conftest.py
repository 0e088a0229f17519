import pytest

CONLL = """\
#begin document (nw/demo/00/demo_0001); part 002
nw/demo/00/demo_0001   2   0    Anna  NNP   (TOP(S(NP*)     -   -   -   Narrator  (PERSON)  (ARG0*)      (7)
nw/demo/00/demo_0001   2   1    lost  VBD          (VP*  lose  02   1   Narrator         *     (V*)       -
nw/demo/00/demo_0001   2   2     her PRP$          (NP*     -   -   -   Narrator         *  (ARG1*   (3|(7)
nw/demo/00/demo_0001   2   3    keys  NNS            *))    -   -   -   Narrator         *       *)       3)
nw/demo/00/demo_0001   2   4       .    .            *))    -   -   -   Narrator         *       *        -

nw/demo/00/demo_0001   2   0    They  PRP   (TOP(S(NP*)     -   -   -   -    *   (3)
nw/demo/00/demo_0001   2   1    fell  VBD        (VP*)))    -   -   -   -    *    -

#end document
"""

CONLLU = """\
# newdoc id = GUM_news_demo
# global.Entity = eid-etype-head-other
# sent_id = 1
# speaker = Eva
# text = Ana vino del mar.
1 Ana Ana PROPN np Gender=Fem 2 nsubj _ Entity=(e1-person-1-infstat:new)
2 vino venir VERB v _ 0 root _ _
3-4 del _ _ _ _ _ _ _ _
3 de de ADP sp _ 5 case _ _
4 el el DET da _ 5 det _ Entity=(e2-place-2
5 mar mar NOUN nc _ 2 obl _ Bridge=e1<e2|Entity=e2)|SpaceAfter=No
6 . . PUNCT f _ 2 punct _ _

# sent_id = 2
# text = Trajo peces ayer frescos
0.1 _ _ PRON p _ _ _ 1:nsubj Entity=(e1-person-1)
1 Trajo traer VERB v _ 0 root _ _
2 peces pez NOUN nc _ 1 obj _ Entity=(e3[1/2]-animal-1)|SplitAnte=e1<e3,e2<e3
3 ayer ayer ADV rg _ 1 advmod _ _
4 frescos fresco ADJ aq _ 2 amod _ Entity=(e3[2/2]-animal-1)|Note=kept

"""


@pytest.fixture(scope="session")
def conll():
    return CONLL


@pytest.fixture(scope="session")
def conllu():
    lines = CONLLU.splitlines(keepends=True)
    return "".join(line if line.startswith("#") else line.replace(" ", "\t") for line in lines)


@pytest.fixture
def saved(tmp_path):
    """Save text or bytes exactly, by default under a name that says nothing of the format."""

    def save(content, name="input"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session")
def texts():
    return lambda document: [[mention.text for mention in chain] for chain in document.chains]
