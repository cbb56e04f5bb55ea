"""English: stems."""

from threading import Lock

from Stemmer import Stemmer

FUNCTION_WORDS = frozenset(
    """a an the of and or to in on at by for from with as is are was were be been being it its this that these
    those i you he she we they them his her our your their my me us not no do does did have has had will would
    can could may might should shall if then than so but which what who whom whose when where why how there
    here into about also each such any all some more most very""".split()
)

# Forms that a stemmer cannot reach. Those with a second meaning (bases, saw, left) are left out.
_IRREGULAR = dict(
    pair.split(">")
    for pair in """children>child men>man women>woman feet>foot teeth>tooth mice>mouse geese>goose halves>half
    wolves>wolf knives>knife wives>wife shelves>shelf calves>calf nuclei>nucleus radii>radius fungi>fungus
    stimuli>stimulus alveoli>alveolus villi>villus loci>locus bacteria>bacterium mitochondria>mitochondrion
    stomata>stoma phenomena>phenomenon criteria>criterion spectra>spectrum maxima>maximum minima>minimum
    vertices>vertex matrices>matrix indices>index hypotheses>hypothesis analyses>analysis crises>crisis
    formulae>formula larvae>larva vertebrae>vertebra gases>gas viruses>virus lenses>lens went>go gone>go
    ran>run wrote>write written>write spoke>speak spoken>speak taught>teach fought>fight built>build
    grew>grow grown>grow froze>freeze frozen>freeze drew>draw drawn>draw ate>eat eaten>eat flew>fly
    flown>fly bought>buy sold>sell began>begin begun>begin chose>choose chosen>choose""".split()
)

_stemmer = Stemmer("english", 0)
_stemmer_lock = Lock()  # a stemmer keeps state between calls


def stem(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(_IRREGULAR.get(word, word)))
