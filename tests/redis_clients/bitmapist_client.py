"""Uses bitmapist on the Redis port, whose clock says 2025-03-12. It writes to the first URL, and reads from the second.

The days of the event `active` are views of an activity, and all other keys are plain.
"""

import sys
from datetime import UTC, datetime
from urllib.parse import urlsplit

import bitmapist
from bitmapist import BitOpAnd, BitOpNot, BitOpOr, DayEvents, MonthEvents, UniqueEvents, WeekEvents, YearEvents, cohort

for system, url in zip(("default", "reader"), map(urlsplit, sys.argv[1:]), strict=True):
    assert url.hostname and url.port
    bitmapist.setup_redis(system, url.hostname, url.port, password=url.password)

for day, users in {10: [1, 2, 3, 42], 11: [2, 42, 70_000], 12: [3, 42]}.items():
    for user in users:
        bitmapist.mark_event("active", user, now=datetime(2025, 3, day, tzinfo=UTC), track_hourly=True)
bitmapist.unmark_event("active", 1, now=datetime(2025, 3, 10, tzinfo=UTC))
bitmapist.mark_unique("premium", 42)

monday, tuesday = DayEvents("active", 2025, 3, 10, "reader"), DayEvents("active", 2025, 3, 11, "reader")
assert list(monday) == [2, 3, 42] and 70_000 in tuesday
for period in (
    WeekEvents("active", 2025, 11, "reader"),
    MonthEvents("active", 2025, 3, "reader"),
    YearEvents("active", 2025, "reader"),
):
    assert list(period) == [2, 3, 42, 70_000]
assert not DayEvents("active", 2025, 3, 9).has_events_marked()
assert sorted(bitmapist.get_event_names("reader")) == ["active", "premium"]

# NOT goes as far as the string does, which is 6 bytes here.
assert len(BitOpNot(monday)) == 48 - 3
assert list(BitOpAnd(monday, BitOpNot(UniqueEvents("premium")))) == [2, 3]
whole_month = BitOpOr(*(DayEvents("active", 2025, 3, day) for day in range(1, 32)))
assert len(whole_month.redis_key) > 700 and len(whole_month) == 4

rows = cohort.get_dates_data(
    "active", "active", as_percent=False, num_results=3, num_of_rows=2, start_date="2025-03-10"
)
assert [row[1:] for row in rows] == [[3, 3, 2, 2], [3, 3, 1, ""], [2, 2, "", ""]], rows

bitmapist.delete_temporary_bitop_keys()
assert bitmapist.get_redis("reader").keys("trackist_bitop_*") == []
