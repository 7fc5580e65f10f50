"""Prometheus metrics. Every label's values come from a fixed list or from the site's settings, never from a peer."""

from collections import Counter
from collections.abc import Iterable, Iterator

import psutil
from prometheus_client import CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from realact.app.monitoring.figures import Figures
from realact.app.monitoring.parts import NAMED, expected_parts
from realact.app.monitoring.report import Report
from realact.bml.sent import SentBlock
from realact.messages.sensing import Frame
from realact.runtime.ports import Observer, Step
from realact.site.loading import SiteConfig

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
REACTION_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5)
COUNTERS = {
    "visits": "Visits.",
    "passers_by": "People who went by without a visit.",
    "dwell_seconds": "Time that visitors spent with the character.",
    "games": "Games begun.",
    "games_finished": "Games played to the end.",
    "games_won_by_visitors": "Games that the visitor won.",
    "rounds": "Rounds with a result.",
    "unseen_throws": "Rounds in which the visitor's hand was not seen.",
    "faults": "Times that a part stopped working, in opening hours.",
    "fault_seconds": "Opening time during which any part was not working.",
    "open_seconds": "Opening time.",
}


class Metrics(Observer):
    """An observer that counts frames and times reactions, and writes the metrics in Prometheus's text format."""

    def __init__(self) -> None:
        self._frames: Counter[str] = Counter()
        self._reactions = Histogram(
            "realact_reaction_seconds",
            "From an event in the room to the block that answers it.",
            buckets=REACTION_BUCKETS,
            registry=None,
        )

    def observe(self, step: Step) -> None:
        for message in step.inputs:
            if isinstance(message, Frame):
                # What follows # is a sender's own choice.
                self._frames[message.sensor.partition("#")[0]] += 1
        for output in step.outputs:
            # A block that a timer sent answers no event.
            if isinstance(output, SentBlock) and output.priority == "high" and step.t > output.cause:
                self._reactions.observe(step.t - output.cause)

    def exposition(self, config: SiteConfig, report: Report, total: Figures, free_bytes: int | None) -> bytes:
        families = [*_of_report(report), *self._of_parts(config, report), *self._reactions.collect()]
        families += [CounterMetricFamily(f"realact_{name}", COUNTERS[name], getattr(total, name)) for name in COUNTERS]
        memory = psutil.Process().memory_info().rss
        families.append(GaugeMetricFamily("process_resident_memory_bytes", "Memory of the main process.", memory))
        if free_bytes is not None:
            families.append(GaugeMetricFamily("realact_disk_free_bytes", "On the fullest disk in use.", free_bytes))
        registry = CollectorRegistry()
        registry.register(_Gathered(families))
        return generate_latest(registry)

    def _of_parts(self, config: SiteConfig, report: Report) -> Iterator[Metric]:
        expected = expected_parts(config)
        known = {*NAMED, "disk", "retention", "visitors", *(part.name for part in expected)}
        fine: dict[str, bool] = {}
        for check in report.checks:
            name = check.part if check.part in known else "other"
            fine[name] = fine.get(name, True) and check.state in ("ok", "resting")
        parts = GaugeMetricFamily("realact_part_ok", "0 if the health page finds fault with it.", labels=["part"])
        for name, value in fine.items():
            parts.add_metric([name], value)
        frames = CounterMetricFamily("realact_sensor_frames", "Frames received.", labels=["sensor"])
        for sensor in dict.fromkeys(each.name for each in config.sensors):
            frames.add_metric([sensor], self._frames[sensor.partition("#")[0]])
        yield from (parts, frames)


class _Gathered:
    def __init__(self, families: list[Metric]) -> None:
        self._families = families

    def collect(self) -> Iterable[Metric]:
        return self._families


def _of_report(report: Report) -> Iterator[Metric]:
    info = GaugeMetricFamily("realact_info", "The site's name and RealAct's version.", labels=["site", "version"])
    info.add_metric([report.site, report.version], 1)
    state = GaugeMetricFamily("realact_state", "1 for the health page's verdict.", labels=["state"])
    for name in ("ok", "attention", "problem"):
        state.add_metric([name], report.state == name)
    yield from (info, state)
    yield GaugeMetricFamily("realact_open", "1 in opening hours.", report.open)
    yield GaugeMetricFamily("realact_uptime_seconds", "Since this run began.", report.uptime_seconds)
