"""Gathers the facts that findings wait for into questions, the most decisive first."""

from dataclasses import dataclass

from planner.engine.findings import Finding, Level
from planner.engine.parts import Case, Part
from planner.engine.questions.topics import Topic, topic_of
from planner.engine.questions.wording import question_text
from planner.engine.report import Report


@dataclass(frozen=True)
class Question:
    """About facts of one part that are found in one place, such as a card's size."""

    part: Part
    topic: Topic
    facts: tuple[str, ...]  # columns, or a column of rows such as `slots.position`
    findings: tuple[Finding, ...]  # those that wait for the answer

    @property
    def text(self) -> str:
        return question_text(self.part, self.topic.id, self.facts)

    @property
    def rules(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(finding.rule for finding in self.findings))

    @property
    def reasons(self) -> tuple[str, ...]:
        """The likely error, or why it asks for facts that are on file already."""
        return tuple(
            finding.message
            for finding in self.findings
            if finding.likely_error
            or all(getattr(part, fact, None) is not None for part, fact in finding.asks)
        )

    @property
    def likely_error(self) -> bool:
        return any(finding.likely_error for finding in self.findings)


def questions_of(report: Report) -> tuple[Question, ...]:
    asked: dict[tuple[Part, Topic], list[tuple[str, Finding]]] = {}
    for finding in report.findings:
        for part, fact in finding.asks if finding.level is Level.UNKNOWN else ():
            asked.setdefault((part, topic_of(part, fact)), []).append((fact, finding))
    questions = []
    for (part, topic), asks in asked.items():
        facts = _facts(part, topic, [fact for fact, _finding in asks])
        findings = tuple(dict.fromkeys(finding for _fact, finding in asks))
        questions.append(Question(part, topic, facts, findings))
    return tuple(sorted(questions, key=_decisiveness, reverse=True))


def _facts(part: Part, topic: Topic, asked: list[str]) -> tuple[str, ...]:
    """With those that would be asked for next, so that a topic comes up only once."""
    wanted = [*asked, *(fact for fact in topic.always if getattr(part, fact) is None)]
    if isinstance(part, Case) and part.is_open_frame and "expansion_slots" not in asked:
        wanted = [fact for fact in wanted if fact != "expansion_slots"]
    in_order = [f for column in topic.facts for f in wanted if f.partition(".")[0] == column]
    return tuple(dict.fromkeys((*in_order, *wanted)))


def _decisiveness(question: Question) -> tuple[bool, int, int]:
    waiting = len(question.rules) + question.topic.silent_rules
    return question.likely_error, waiting, len(question.facts)
