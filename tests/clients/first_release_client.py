"""Uses the client that is generated from the first release's description on the service at DAYBIT_URL.

That service holds the fixture of format version 2, in which every later feature is in use.
"""

import os
import unittest

import daybit_client as daybit

client = daybit.ApiClient(daybit.Configuration(host=os.environ["DAYBIT_URL"], access_token=os.environ["DAYBIT_KEY"]))
activities, signing = daybit.ActivitiesApi(client), daybit.SigningApi(client)
counting, attendance = daybit.CountingApi(client), daybit.AttendanceApi(client)
FIRST_DAY, LAST_DAY = "2025-03-10", "2025-03-13"


class FirstReleaseClient(unittest.TestCase):
    def test_it_reads_every_report(self) -> None:
        self.assertEqual([each.name for each in activities.list_activities().activities], ["game", "sign", "works"])
        for name in ("game", "works"):
            self.assertEqual(counting.list_users(name, var_from=FIRST_DAY, to=LAST_DAY).count, 4)
            self.assertEqual(counting.get_stats(name).any_7_days, 4)
            self.assertEqual(counting.get_day_counts(name, var_from=FIRST_DAY, to=LAST_DAY).days[0].count, 4)
            self.assertTrue(counting.get_trend(name, var_from=FIRST_DAY, to=LAST_DAY).periods)
            self.assertTrue(counting.get_retention(name, var_from=FIRST_DAY, to=LAST_DAY).cohorts)
            self.assertTrue(counting.get_frequency(name, var_from=FIRST_DAY, to=LAST_DAY).users_by_days)
            self.assertTrue(counting.get_leaderboard(name).leaders)
            self.assertEqual(len(attendance.get_sheet(name, month="2025-03").rows), 4)
            self.assertTrue(signing.list_audit_entries(name).entries)
        self.assertEqual(attendance.list_members("works").count, 4)

    def test_it_reads_frozen_days_leave_and_shifts(self) -> None:
        for name, user, day, status in [
            ("game", "7", "2025-03-11", "frozen"),
            ("works", "4294967295", "2025-03-12", "excused"),
            ("works", "70000", "2025-03-12", "signed"),
        ]:
            self.assertEqual(signing.get_user_day(name, user, day).status, status)
            self.assertEqual(signing.get_user_calendar(name, user, var_from=day, to=day).days[0].status, status)
            self.assertEqual(signing.get_user(name, user).user, user)

    def test_it_signs_in_and_earns_a_reward(self) -> None:
        receipt = signing.sign_in("game", "zoë")
        self.assertEqual((receipt.first, receipt.rewards[0].name), (True, "daily"))

    def test_its_changes_keep_the_settings_that_it_does_not_know(self) -> None:
        activities.put_activity("works", daybit.ActivityUpdate(late_after="09:30"))
        settings = activities.get_activity_with_http_info("works").raw_data
        self.assertIn(b'"leave_kinds":["sick"]', settings)
        self.assertIn(b'"late_after":"09:30"', settings)


if __name__ == "__main__":
    unittest.main()
