"""Makes calls that may take long in such a way that Ctrl-C can end the wait."""

import threading
from collections.abc import Iterable

# At worst a frontier takes a pass for each trade. This many bars times passes take half a second.
_SHORT_WORK = 5 * 10**6


def statuses(calls: Iterable[int], work: int, inputs: object) -> list[int]:
    """Makes some lazy `calls`, whose frontiers have so much `work` in bars times trades.

    Long ones are made in a thread, which may outlive this call. So it keeps their `inputs` alive,
    as a pointer does its output.
    """
    if work <= _SHORT_WORK:
        return list(calls)
    found: list[int] = []
    errors: list[BaseException] = []

    def make_calls(_kept_alive: object) -> None:
        try:
            found.extend(calls)
        except BaseException as error:  # noqa: BLE001 - The waiting thread raises it.
            errors.append(error)

    thread = threading.Thread(target=make_calls, args=[inputs], daemon=True)
    try:
        thread.start()
        while thread.is_alive():
            thread.join(0.1)  # On Windows, no signal ends a wait.
    except KeyboardInterrupt as interrupt:
        interrupt.add_note("max_profit's abandoned call runs on, until it ends or Python exits")
        raise
    if errors:
        raise errors[0]
    return found
