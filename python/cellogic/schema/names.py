"""What the names of tables and columns say about keys."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

Words = tuple[str, ...]


def _words_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


# "track_number" may count where "track_id" can only identify.
_SURE_MARKS = _words_of("id key code fk pk sk ref uuid guid cd")
_MARKS = _SURE_MARKS | _words_of("no nr num nbr number nummer numero codigo identifier")
_TABLE_DRESSING = _words_of("tbl tb dim fact dbo public table list master lookup data dataset info sheet")
_NOT_MARKED = _words_of(
    "paid unpaid prepaid valid invalid void grid bid mid acid fluid liquid solid rapid hybrid covid humid madrid "
    "turkey monkey hockey whiskey"
)
_PLURALS = {"people": "person", "children": "child", "men": "man", "women": "woman", "movies": "movie"}

_STAFF = "employee staff emp personnel worker salesperson agent"
_USERS = "user person member account contact profile"
_PLACES = "airport station city location place port stop warehouse site address country zone branch"
_BOSSES = _words_of("manager mgr boss supervisor superior reportsto mentor lead leader head")
_KIN = _words_of("referredby referrer sponsor spouse partner father mother")
_OWN_KIND = _words_of("parent predecessor successor previous prev next replyto duplicateof partof prerequisite")

# Words for the part that a row plays, and the tables that such rows come from, the likeliest first.
_ROLES = (
    (_BOSSES, (_STAFF, _USERS)),
    (_words_of("rep salesrep representative salesperson salesman agent clerk cashier technician"), (_STAFF, _USERS)),
    (_words_of("driver teacher instructor advisor doctor operator handler coach staff employee"), (_STAFF, _USERS)),
    (_words_of("by author owner creator editor assignee assignedto reviewer approver reporter"), (_USERS, _STAFF)),
    (_words_of("sender recipient receiver follower followee followed friend requester host"), (_USERS, _STAFF)),
    (_words_of("buyer client customer purchaser guest borrower billto soldto"), ("customer client", _USERS)),
    (_words_of("seller vendor supplier provider manufacturer"), ("supplier vendor seller company", _USERS)),
    (_words_of("carrier courier shipvia"), ("shipper carrier courier airline",)),
    (_words_of("origin destination dest departure arrival pickup dropoff capital"), (_PLACES,)),
    (_words_of("home away winner loser opponent"), ("team club", "player")),
    (_words_of("item article sku product"), ("product item article",)),
)
_PEOPLE = _words_of(f"{_STAFF} {_USERS} customer client")
_LONGEST_NAME = 255  # as in a table of Excel; the tails of a longer one would cost its length squared
_POINTERS = _words_of("by to via of")


@lru_cache(maxsize=4096)
def words(name: str) -> Words:
    """
    >>> words("salesRepEmployeeNumber"), words("HTTPStatusIDs"), words("Order #")
    (('sales', 'rep', 'employee', 'number'), ('http', 'status', 'ids'), ('order', 'no'))
    """
    text = unicodedata.normalize("NFKC", name[-_LONGEST_NAME:]).replace("IDs", "Ids").replace("#", " no ")
    spaced = []
    for before, letter, after in zip(f" {text}", text, f"{text[1:]} ", strict=False):
        starts = letter.isupper() and (before.islower() or before.isdigit() or (before.isupper() and after.islower()))
        kept = letter if unicodedata.category(letter)[0] in "LM" or letter.isdecimal() else " "
        spaced.append(f" {kept}" if starts else kept)
    return tuple("".join(spaced).lower().split())


def _numbered(parts: Words) -> Words:
    """Numbers in a row are one word, so that "key_1_11" is neither "key_11_1" nor a kind of "key_11"."""
    return tuple(re.sub(r"\b(\d+) (?=\d+\b)", r"\1.", " ".join(parts)).split())


def singular(word: str) -> str:
    """
    >>> [singular(word) for word in ("categories", "addresses", "status", "statuses", "warehouses", "orders")]
    ['category', 'address', 'status', 'status', 'warehouse', 'order']
    """
    if word in _PLURALS:
        return _PLURALS[word]
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if re.search(r"(ss|x|ch|sh|[^aeiou]us)es$", word):
        return word[:-2]
    return word[:-1] if re.search(r"..[^su]s$", word) else word


def entity(table: str) -> Words:
    """What one row of a table is.

    >>> entity("tblOrder Details 2024")
    ('order', 'detail')
    """
    every = _numbered(words(table))
    telling = [word for word in every if word not in _TABLE_DRESSING and not word.replace(".", "").isdigit()]
    return tuple(map(singular, telling or every))


@dataclass(frozen=True)
class Name:
    """A header as a stem and a mark: "SupportRepId" is ("support", "rep") and "id"."""

    stem: Words
    mark: str
    glued: bool = False  # written with no breaks, as in "supportrepid", so a word may start anywhere

    @cached_property
    def plain(self) -> str:
        return "".join(self.stem) + self.mark

    @property
    def is_sure_id(self) -> bool:
        return self.mark in _SURE_MARKS

    @cached_property
    def endings(self) -> Words:
        """The stem and each of its tails, the longest first."""
        tails = ["".join(self.stem[start:]) for start in range(len(self.stem))]
        inside = [tails[-1][start:] for start in range(3, len(tails[-1]) - 2)] if self.glued else []
        return (*tails, *inside)

    @cached_property
    def _heads(self) -> frozenset[str]:
        # Only the last word tells what a value is: "manager_salary" is no manager.
        return frozenset(self.endings)

    @cached_property
    def role_tables(self) -> dict[str, int]:
        """The kinds of table that the name's role points to, each with its rank from 0."""
        ranks: dict[str, int] = {}
        for role, tiers in _ROLES:
            if role & self._heads:
                ranks = {kind: rank for rank, tier in enumerate(tiers) for kind in tier.split()} | ranks
        return ranks

    @property
    def is_boss(self) -> bool:
        return bool(_BOSSES & self._heads)

    @property
    def is_own_kind(self) -> bool:
        """Whether it names another row of the same table, as "parent_id" and "next_step_id" do."""
        return bool((_OWN_KIND | _KIN) & self._heads or (self.mark and self.plain.startswith(tuple(_OWN_KIND))))

    @property
    def points(self) -> bool:
        """Whether it reads as a reference and not as a quantity."""
        return self.is_sure_id or (len(self.stem) > 1 and self.stem[-1] in _POINTERS)


def column_names(headers: Sequence[str]) -> list[Name]:
    """The headers of one table, without a short prefix that they all share.

    >>> column_names(["l_orderkey", "l_tax"])
    [Name(stem=('order',), mark='key', glued=True), Name(stem=('tax',), mark='', glued=False)]
    """
    split = [_numbered(words(header)) for header in headers]
    prefixed = len(split) > 1 and all(len(w) > 1 and w[0] == split[0][0] and len(w[0]) <= 3 for w in split)
    return [_name(w[1:] if prefixed and w[0] not in _MARKS else w) for w in split]


def _name(parts: Words) -> Name:
    if parts and parts[-1] in _MARKS:
        return Name(parts[:-1], parts[-1])
    if parts and parts[0] in _SURE_MARKS:
        return Name(tuple(word for word in parts[1:] if word not in ("of", "de", "du")), parts[0])
    if (
        parts
        and parts[-1] not in _NOT_MARKED
        and (glued := re.fullmatch(r"(.{2,}?)(id|key|code|number|num|nr|no)", parts[-1]))
    ):
        return Name((*parts[:-1], glued[1]), glued[2], glued=True)
    return Name(parts, "")


def is_people(kind: Words) -> bool:
    return bool(kind) and kind[-1] in _PEOPLE


def abbreviates(short: str, word: str) -> bool:
    """
    >>> abbreviates("cust", "customer"), abbreviates("dept", "department"), abbreviates("cart", "category")
    (True, True, False)
    """
    letters = iter(word)
    squeezed = short[:1] == word[:1] and not set(short[2:]) & set("aeiou") and all(c in letters for c in short)
    return len(short) >= 3 and (word.startswith(short) or (squeezed and short[-1] == word[-1]))
