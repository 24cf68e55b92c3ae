"""The settings that the section `wide` times. They come from the table of options, so a new option needs no edit."""

import hashlib
import math
import pickle
from collections.abc import Iterator

import kfft

from wide_jobs import Case, Job, Source


def values_of(option: kfft.Option) -> list[list[str]]:
    """A list for each case, of which the first value that has an effect is taken. None is round."""
    if option.type == "choice":
        return [[choice] for choice in option.choices if choice != option.default]
    if option.type == "flag":
        return [["false" if option.default else "true"]]
    if option.range is None:
        return [["#204060"]]
    first = 0.73 * float(option.default) or 0.37 * math.sqrt(option.range[1])
    values = [math.ceil(value) if option.type == "count" else float(f"{value:.4g}")
              for value in (first, first / 100, first * 3)]
    return [[str(value) for value in values if value != option.default]]


def cases_of(job: Job, sample: Source) -> list[Case]:
    """The job's starts, and each of those with each value that changes its result. A value that changes none of them
    needs another option, as a lifter needs cepstra, and joins the first case that it does change. What never shows
    in Python may still matter to a stream, so it is timed by itself."""
    results: dict[str, bytes | None] = {}

    def result_of(case: Case) -> bytes | None:
        if (key := repr(case)) not in results:
            try:
                result = job.call(sample, case)()
                values = result.values if isinstance(result, kfft.Spectrum) else result
                results[key] = hashlib.sha1(pickle.dumps(values)).digest()
            except (kfft.Error, TypeError):
                results[key] = None
        return results[key]

    def changed(starts: list[Case], option: kfft.Option, values: list[str]) -> Iterator[Case]:
        for start in starts:
            tried = ({**start, option.name: value} for value in values if option.name not in start)
            # A backend changes the work, but hardly the result.
            same = None if option.group == "Backend" and option.type != "text" else result_of(start)
            yield from next(([case] for case in tried if result_of(case) not in (None, same)), [])

    starts: list[Case] = [{}, *job.starts]
    cases = list(starts)
    idle = []
    for option in kfft.options().values():
        for values in values_of(option) if {job.name, job.in_elements} & set(option.jobs) else []:
            found = list(changed(starts, option, values))
            cases += [case for case in found if case not in cases]
            idle += [] if found else [(option, values)]
    for option, values in idle:
        alone = {option.name: values[0]}
        may_matter = option.type != "text" and (job.name not in option.jobs or result_of(alone) is not None)
        cases += next(([case] for case in changed(cases, option, values)), [alone] if may_matter else [])
    return cases
