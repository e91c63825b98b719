"""Taking an answer in the user's own words, where the bot asked for free text."""

from __future__ import annotations

from rasa_rl_policies.dialogue.tasks import Task
from rasa_rl_policies.dialogue.values import fold
from rasa_rl_policies.language import keywords
from rasa_rl_policies.language.glossary import wording
from rasa_rl_policies.language.mentions import NAMED_TASK, VALUE, Mention
from rasa_rl_policies.language.message import SURE, TASK_ACT, UNCLEAR, Message
from rasa_rl_policies.language.tokens import tokenize, words_of


def free_answer(task: Task, message: Message, used: list[Mention]) -> tuple[Mention, str] | None:
    """The start of the message, up to the first value that is `used` already."""
    if message.act not in ("inform", UNCLEAR, TASK_ACT) and message.confidence >= SURE:
        return None
    if any(m.kind == NAMED_TASK and m.readings_for(task.name) for m in message.mentions):
        return None
    end = min((mention.start for mention in used), default=len(message.text))
    tokens = [token for token in tokenize(message.text) if token.end <= end]
    if used:
        cues = {w for field in task.fields for cue in wording(field).cues for w in words_of(cue)}
        while tokens and tokens[-1].word in keywords.FILLERS | cues | {"the", "and"}:
            tokens.pop()
    while tokens and tokens[0].word in keywords.FILLERS:
        tokens.pop(0)
    while tokens and tokens[-1].word in ("please", "thanks"):
        tokens.pop()
    if not tokens or (used and tokens[0].word in keywords.OPENS_A_SENTENCE):
        return None

    answer = Mention(VALUE, tokens[0].start, tokens[-1].end, [])
    for mention in message.mentions:
        opening = fold(message.text[answer.start : mention.start])
        if mention.end == answer.end and opening in ("", "the") and mention.proper_name:
            return answer, mention.proper_name
    return answer, message.text[answer.start : answer.end]
