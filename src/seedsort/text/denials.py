"""Drop what a text only denies, so that "my bag was not lost, the plane was late" is not about a lost bag.

A denied fault ("not lost") is no complaint, but a denied service ("did not arrive") is one. So only faults count.
"""

import re

import polars as pl

from seedsort.text.lexicon import stop_words
from seedsort.text.rewriting import rewrite_matching

_NOT = r"(?:not|never|(?:is|was|were|are|did|do|does|has|have|had|ai)n['’]?t)"
_FAULT = (
    r"lost|lose|late|delay(?:s|ed)?|missing|stolen|broken|damaged?|faulty|defective|rude|dirty|overcharged|"
    r"overpriced|expensive|slow|declined|hacked|crash(?:es|ed|ing)?"
)
_CANCELLED = r"cancel(?:l?ed|l?ations?)?"
_PROBLEM = r"(?:problem|issue|complaint|trouble|concern|quarrel)s?"
_BETWEEN = r"(?:(?:a|an|any|the|my|really|actually|even|been|get|too|that|exactly|have|had) ){0,3}"
_DENIAL = re.compile(
    rf"\b(?:{_NOT}|no) {_BETWEEN}(?:{_FAULT})\b(?! (?:fee|notice|notification|update|info|"
    rf"compensation|and found|check))"
    rf"|\b(?:{_NOT}|no) {_BETWEEN}{_PROBLEM} (?:at all )?(?:with|about)\b|"
    rf"\w {_NOT} (?:really )?(?:the|my) {_PROBLEM}\W*$"
    rf"|\bnothing (?:(?:is|was) )?(?:wrong with|to do with|against)\b|\bdon['’]?t mind\b"
    rf"|\b{_NOT} (?:complaining|writing|calling|asking) about\b"
    rf"|^(?:(?:it|this|that)(?:['’]?s| is| was)? |my {_PROBLEM} (?:is|"
    rf"was) ?)?{_NOT} (?:really )?(?:about|because of)\b",
    re.IGNORECASE,
)
_DENIED_CANCELLATION = re.compile(rf"\b(?:{_NOT}|no) (?:been |actually )?{_CANCELLED}\W*$", re.IGNORECASE)
_OTHER_OUTCOME = re.compile(rf"\b(?:{_FAULT}|just|only|merely)\b", re.IGNORECASE)
_STATED_FAULT = re.compile(rf"\b(?:{_FAULT}|{_CANCELLED}) (?!is|was)", re.IGNORECASE)
_NOT_THAT = re.compile(rf"(?:it|this|that)(?:['’]?s| is| was)? {_NOT} (?:the|my|your|a|an) ", re.IGNORECASE)
_BUT_THIS = re.compile(r"(?:it|this|that)(?:['’]?s| is| was) (?:just )?(?:the|my|your|a|an) ", re.IGNORECASE)
# With one of these the clause is a wish, a question or a condition, or says more than the denial.
_NOT_A_PLAIN_DENIAL = re.compile(
    r"\?|\b(?:if|unless|why|how|when|what|hop(?:e|ing|efully)|please|pls|wish|sure|would|could|should|can|will|better|"
    r"and|so|as|since|until|that|which|only|still|yet|again|once|said|says?|told|shows?|try|"
    r"to (?!do with))\b|^do(?:n['’]?t| not) lose",
    re.IGNORECASE,
)
_BOUNDARY = re.compile(
    r"((?:[,;.!?]++(?:\s++|$)|\n|\s[-–—]\s)(?:(?:but|because)\s)?|\s(?:but|because(?! of))\s)", re.IGNORECASE
)
_WORD = re.compile(r"[^\W\d_][\w']*")
_PLEASANTRIES = frozenset({"thanks", "thank", "cheers", "good", "great", "fine", "happy", "luckily", "thankfully"})
_LONGEST_DENIAL = 10  # words
_LONGEST_OUTCOME = 200  # characters


def names_a_fault(name: str) -> bool:
    return bool(re.search(rf"\b(?:{_FAULT}|cancell?ed)\b", name, re.IGNORECASE))


def without_denied(texts: pl.Series) -> pl.Series:
    """English texts without the clauses that only deny something, where the next or last clause says what happened."""
    worth_a_look = (
        rf"(?i)(?:(?-u:\b)(?:no|not|never|nothing)|n['’]?t) (?:[a-z]+ ){{0,3}}"
        rf"(?:{_FAULT}|cancel|{_PROBLEM}|wrong|to do|against|mind|about|because)|(?:not|n['’]?t) (?:the|my|your|an?) "
    )
    return rewrite_matching(texts, worth_a_look, _without_denied)


def _without_denied(text: str) -> str:
    parts = [*_BOUNDARY.split(text), ""]
    clauses, marks = parts[::2], parts[1::2]
    kept: list[str] = []
    outcome = ""  # what follows, up to the end of the first clause that stays
    for place in reversed(range(len(clauses))):
        clause = clauses[place].strip()
        # "Delayed, not cancelled" names the outcome first.
        corrects = place > 0 and marks[place - 1].strip() == "," and clause.lower().startswith("not ")
        other = clauses[place - 1] if corrects and not _DENIAL.search(clauses[place - 1]) else outcome
        if "?" in marks[place] or not _is_denied(clause, other):
            kept.append(clauses[place] + marks[place])
            outcome = clause or outcome
        else:
            outcome = f"{clause} {outcome[:_LONGEST_OUTCOME]}"
    return text if len(kept) == len(clauses) else "".join(reversed(kept)).strip(" ,")


def _is_denied(clause: str, outcome: str) -> bool:
    if len(clause.split()) > _LONGEST_DENIAL or _NOT_A_PLAIN_DENIAL.search(clause):
        return False
    outcome = outcome[:_LONGEST_OUTCOME]
    denial = _DENIAL.search(clause)
    is_denial = (
        (denial and not _STATED_FAULT.search(clause[: denial.start()]))  # as in "it was cancelled not delayed"
        or (_NOT_THAT.match(clause) and _BUT_THIS.match(outcome))
        # "My order was not cancelled" is a complaint, unless something else is said to have happened to it.
        or (_DENIED_CANCELLATION.search(clause) and _OTHER_OUTCOME.search(outcome))
    )
    words = _WORD.findall(outcome.lower()) if is_denial else []
    return any(word not in stop_words("en") and word not in _PLEASANTRIES for word in words)
