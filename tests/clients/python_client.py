"""Uses the generated Python client on the service at DAYBIT_URL, whose clock says 2025-01-15T09:30:00Z."""

import os
import unittest
from datetime import UTC, datetime

import daybit_client as daybit

client = daybit.ApiClient(daybit.Configuration(host=os.environ["DAYBIT_URL"], access_token=os.environ["DAYBIT_KEY"]))
activities, signing, bitmaps = daybit.ActivitiesApi(client), daybit.SigningApi(client), daybit.BitmapsApi(client)


class GeneratedClient(unittest.TestCase):
    def setUp(self) -> None:
        self.activity = "python"
        self.addCleanup(activities.delete_activity, self.activity)
        self.settings = activities.put_activity(
            self.activity,
            daybit.ActivityUpdate(
                late_after="09:00",
                workdays=[daybit.Weekday.MON, daybit.Weekday.TUE, daybit.Weekday.WED],
                holidays=["2025-01-14"],
                make_up=daybit.MakeUpUpdate(window_days=7, per_month=3),
                keep_days=400,
                rewards=[daybit.RewardUpdate(name="welcome", when=daybit.Measure.TOTAL_DAYS, reaches=1)],
            ),
        )

    def test_a_repeated_sign_in_is_not_first_and_shows_the_same_grant(self) -> None:
        first = signing.sign_in(self.activity, "李/007")
        again = signing.sign_in(self.activity, "李/007", daybit.SignInRequest(day=first.day))
        self.assertEqual((first.user, first.day, first.first, first.rank), ("李/007", "2025-01-15", True, 1))
        self.assertEqual((again.first, again.rank, again.rewards[0].id), (False, None, first.rewards[0].id))

    def test_a_calendar_has_a_status_for_every_day(self) -> None:
        signing.sign_in(self.activity, "42")
        calendar = signing.get_user_calendar(self.activity, "42", var_from="2025-01-13", to="today")
        rows = [(row.status, row.late) for row in calendar.days]
        self.assertEqual(rows, [("absent", False), ("off", False), ("signed", True)])

    def test_set_expressions_nest(self) -> None:
        for user in ("1", "2", "3", "ana"):
            signing.sign_in(self.activity, user)
        bitmaps.change_bitmap_users("python-vip", daybit.BitChanges(add=["ana", "bo"]))
        today = daybit.UserSet(days=daybit.DaysSet.model_validate({"activity": self.activity, "from": "today"}))
        low = daybit.UserSet(range=daybit.RangeSet.model_validate({"from": 0, "to": 2}))
        either = daybit.UserSet.model_validate({"or": [low, daybit.UserSet(bitmap="python-vip")]})
        both = daybit.UserSet.model_validate({"and": [today, either]})
        found = daybit.CountingApi(client).query_users(daybit.UserQuery(set=both))
        self.assertEqual((found.count, found.users, found.next), (3, ["1", "2", "ana"], None))

    def test_an_error_carries_its_problem(self) -> None:
        with self.assertRaises(daybit.ApiException) as refused:
            signing.make_up(self.activity, "42", daybit.MakeUpRequest(day="2024-01-01"))
        problem = refused.exception.data
        assert isinstance(problem, daybit.Problem)
        self.assertEqual((problem.status, problem.code), (409, "make_up_not_allowed"))

    def test_a_change_of_one_setting_keeps_the_others(self) -> None:
        changed = activities.put_activity(self.activity, daybit.ActivityUpdate(day_starts_at="04:00"))
        self.assertEqual(changed.to_dict(), self.settings.to_dict() | {"day_starts_at": "04:00"})

    def test_none_clears_a_setting(self) -> None:
        changed = activities.put_activity(self.activity, daybit.ActivityUpdate(late_after=None))
        self.assertEqual(changed.to_dict(), self.settings.to_dict() | {"late_after": None})

    def test_files_go_in_and_out(self) -> None:
        data = daybit.DataApi(client)
        self.assertEqual(data.import_sign_ins(self.activity, b"user,day\n0,2025-01-13\n").added, 1)
        self.assertEqual(data.get_day_raw(self.activity, "2025-01-13"), b"\x80")
        self.assertIn("0,2025-01-13,signed", data.export_sign_ins(self.activity))

    def test_instants_and_null_results_arrive(self) -> None:
        punch = daybit.BulkSignIn(user="42", at=datetime(2025, 1, 13, 8, tzinfo=UTC))
        self.assertEqual(signing.add_sign_ins(self.activity, daybit.BulkSignIns(sign_ins=[punch])).added, 1)
        overflowing = daybit.FieldOperation(
            op=daybit.FieldOp.INCRBY, type="u4", offset=0, value=16, overflow=daybit.Overflow.FAIL
        )
        ran = bitmaps.run_bit_fields("python-levels", daybit.FieldOperations(operations=[overflowing]))
        self.assertEqual(ran.results, [None])


if __name__ == "__main__":
    unittest.main()
