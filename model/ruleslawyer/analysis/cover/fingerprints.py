"""A sentence's fingerprint depends on its words, numbers and punctuation, and not on how they are set."""

import re
import unicodedata
from collections.abc import Iterable
from hashlib import sha256

DIGITS = 12
_SAME = str.maketrans(
    dict.fromkeys('"`\u2018\u2019\u201a\u201b\u201c\u201d\u201e\u201f\u00ab\u00bb\u2039\u203a\u02bc', "'")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "")
)
# Thai, Lao, Burmese, Khmer, Japanese and Chinese have no spaces, so a line may break anywhere in them.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_TOKEN = re.compile(rf"[^\W{_UNSPACED}]+|\S")


def tokens(words: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", words.translate(_SAME)).casefold()
    return _TOKEN.findall(re.sub("-{2,}", "-", plain))


def fingerprint(parts: Iterable[str]) -> str:
    return sha256(" ".join(parts).encode(errors="surrogatepass")).hexdigest()[:DIGITS]
