openapi: "3.1.0"
info:
  title: daybit
  version: "0.3.0"
  description: "A sign-in and attendance service: one bit for each user and day, and nothing acknowledged is ever lost. Bodies are JSON whatever their `Content-Type`, and a body that is absent or `null` is `{}`. An unknown field or parameter is a 400. Every error is `application/problem+json` with a stable `code` and `cause`. The examples are real calls, made with `--test-clock 2025-01-15T09:30:00Z --time-zone UTC`."
  license:
    name: MIT OR Apache-2.0
    identifier: MIT OR Apache-2.0
security:
- key: []
- {}
tags:
- name: activities
  description: Things that users do once a day, and their settings.
- name: signing
  description: Sign-ins, make-ups, corrections, and each user's days.
- name: rewards
  description: Previews and grants of rewards, streak freezes, the feed, and webhooks.
- name: attendance
  description: Rosters, shifts, leave, holidays and the attendance sheet.
- name: counting
  description: Exact counts, lists and reports over many users.
- name: bitmaps
  description: "Named sets of users: tags, segments, who is online, feature flags."
- name: data
  description: Files in and out, backup, merging and erasure.
- name: doors
  description: Keys for one team, app or person, users' own tokens, and punch terminals.
- name: classic
  description: The routes of the usual Redis sign-in controller. They act on `sign`.
- name: operations
  description: Health, metrics and the test clock.
- name: workspaces
  description: Many apps or customers in one deployment, each with its own data.
paths:
  /healthz:
    get:
      summary: Check that the process is alive
      operationId: check_alive
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Empty"
              example: {}
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - operations
      parameters: []
      security: []
  /metrics:
    get:
      summary: Read the metrics, for Prometheus
      description: >-
        Once there is a second workspace, a stored key gets only those of its own,
        unless it is a `metrics` key of `default`.
      operationId: get_metrics
      responses:
        "200":
          content:
            text/plain:
              schema:
                type: string
              example: |
                # TYPE daybit_requests_total counter
                daybit_requests_total{method="POST",route="/v1/query",status="200"} 1
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - operations
      parameters: []
      x-key: read
  /readyz:
    get:
      summary: Check that the data is loaded and the database answers
      description: >-
        While the main database is down, it also succeeds if a workspace on another one
        is open and can be served.
      operationId: check_ready
      parameters:
      - name: default_only
        in: query
        description: Ask only about the workspace `default`.
        required: false
        schema:
          type: boolean
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Empty"
              example: {}
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - operations
      security: []
  /redis/bit/init:
    get:
      summary: Fill an empty history with demo data
      description: |-
        From January 1 to yesterday: user 1 on every day, and users 2 to 5 on about half.
        409 `not_empty` if `sign` has any sign-in before today, or one of those five has signed in. A browser's prefetch is 403.
      operationId: classic_init
      responses:
        "200":
          content:
            text/plain:
              schema:
                type: string
              example: ""
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - classic
      parameters: []
      x-key: admin
  "/redis/bit/isSign/{userId}":
    get:
      summary: Say whether a user has signed in today
      operationId: classic_is_sign
      responses:
        "200":
          content:
            text/plain:
              schema:
                type: string
              example: 用户【42】今日已签到
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - classic
      parameters:
      - name: userId
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "42"
      x-key: read
  "/redis/bit/sign/{userId}":
    get:
      summary: Sign a user in
      description: "An id that is all digits is read as a number here: `007` is `7`. A browser's prefetch is 403."
      operationId: classic_sign
      responses:
        "200":
          content:
            text/plain:
              schema:
                type: string
              example: 签到成功
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - classic
      parameters:
      - name: userId
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "42"
      x-key: write
  /redis/bit/signAllMonth:
    get:
      summary: Count the users who signed in on each day from the 1st to today
      operationId: classic_sign_all_month
      responses:
        "200":
          content:
            text/plain:
              schema:
                type: string
              example: 月全部签到过的用户数：0
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - classic
      parameters: []
      x-key: read
  /redis/bit/signAllWeek:
    get:
      summary: Count the users who signed in on each of the last 7 days
      operationId: classic_sign_all_week
      responses:
        "200":
          content:
            text/plain:
              schema:
                type: string
              example: 近7天连续签到用户数：0
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - classic
      parameters: []
      x-key: read
  /redis/bit/signInWeek:
    get:
      summary: Count the users who signed in on any of the last 7 days
      operationId: classic_sign_in_week
      responses:
        "200":
          content:
            text/plain:
              schema:
                type: string
              example: 近7天有过签到的用户数：5
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - classic
      parameters: []
      x-key: read
  /redis/bit/todayCount:
    get:
      summary: Count today's users
      operationId: classic_today_count
      responses:
        "200":
          content:
            text/plain:
              schema:
                type: string
              example: "今日已签到人数: 1"
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - classic
      parameters: []
      x-key: read
  "/redis/bit/userYearSign/{userId}":
    get:
      summary: Count a user's days from January 1 to today
      operationId: classic_user_year_sign
      responses:
        "200":
          content:
            text/plain:
              schema:
                type: string
              example: 本年已累计签到： 3 次
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - classic
      parameters:
      - name: userId
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "42"
      x-key: read
  /v1/activities:
    get:
      summary: List the activities
      operationId: list_activities
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ActivityList"
              example:
                activities:
                - name: gym
                  time_zone: Asia/Shanghai
                  day_starts_at: "00:00"
                  late_after: "09:00"
                  workdays:
                  - mon
                  - tue
                  - wed
                  - thu
                  - fri
                  holidays:
                  - "2025-01-01"
                  extra_workdays: []
                  holiday_lists: []
                  make_up:
                    window_days: 7
                    per_month: 3
                    after_first_day: false
                  keep_days: null
                  rewards:
                  - name: week
                    when: streak
                    reaches: 7
                    every: null
                    once: false
                    from: null
                    to: null
                    within_days: null
                    payload: null
                    freezes: 0
                    unit: null
                    segment: null
                  - name: welcome
                    when: total_days
                    reaches: 1
                    every: null
                    once: true
                    from: null
                    to: null
                    within_days: null
                    payload:
                      coins: 50
                    freezes: 0
                    unit: null
                    segment: null
                  redis_views: []
                  remember_zones: true
                  offline_hours: 0
                  max_freezes: 2
                  days_per_week: null
                  week_starts: mon
                  feed_days: 7
                  keep_times: true
                  early_before: null
                  shifts:
                  - name: night
                    starts: "22:00"
                    ends: "06:00"
                    grace_minutes: 5
                  leave_kinds:
                  - annual
                  - sick
                  earlier_workdays: []
                  locked_through: null
                  members_only: false
                  earlier_rules: []
                - name: sign
                  time_zone: UTC
                  day_starts_at: "00:00"
                  late_after: null
                  workdays:
                  - mon
                  - tue
                  - wed
                  - thu
                  - fri
                  - sat
                  - sun
                  holidays: []
                  extra_workdays: []
                  holiday_lists: []
                  make_up:
                    window_days: 0
                    per_month: 0
                    after_first_day: false
                  keep_days: null
                  rewards: []
                  redis_views: []
                  remember_zones: true
                  offline_hours: 0
                  max_freezes: 0
                  days_per_week: null
                  week_starts: mon
                  feed_days: 0
                  keep_times: false
                  early_before: null
                  shifts: []
                  leave_kinds: []
                  earlier_workdays: []
                  locked_through: null
                  members_only: false
                  earlier_rules: []
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - activities
      parameters: []
      x-key: read
  "/v1/activities/{activity}":
    get:
      summary: Read an activity's settings
      operationId: get_activity
      responses:
        "200":
          headers:
            ETag:
              schema:
                type: string
              description: For `If-Match`.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Activity"
              example:
                name: sign
                time_zone: UTC
                day_starts_at: "00:00"
                late_after: null
                workdays:
                - mon
                - tue
                - wed
                - thu
                - fri
                - sat
                - sun
                holidays: []
                extra_workdays: []
                holiday_lists: []
                make_up:
                  window_days: 0
                  per_month: 0
                  after_first_day: false
                keep_days: null
                rewards: []
                redis_views: []
                remember_zones: true
                offline_hours: 0
                max_freezes: 0
                days_per_week: null
                week_starts: mon
                feed_days: 0
                keep_times: false
                early_before: null
                shifts: []
                leave_kinds: []
                earlier_workdays: []
                locked_through: null
                members_only: false
                earlier_rules: []
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - activities
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      x-key: read
    put:
      summary: Create an activity, or change the settings that are given
      description: |-
        A change of the zone, the hours or the work week holds from today, or from `effective`, and the days from then on are
        derived again. 409 `changes_the_past` if a list leaves out a past day, and `period_locked` if a locked day would change.
      operationId: put_activity
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      - name: effective
        in: query
        description: >-
          The day from which the change holds, in place of later changes of the same
          fields. Earlier days stay as they were.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
      - name: dry_run
        in: query
        description: >-
          Change nothing, and answer or refuse as the save would. The reply has
          `preview`, and no `ETag`.
        required: false
        schema:
          type: boolean
      - name: reward_days
        in: query
        description: "In a dry run, for how many days to preview the rewards: 0 if left out, and 735 at most."
        required: false
        schema:
          type: integer
          minimum: 0
      - name: reward_from
        in: query
        description: The first of those days. Today if left out.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
      - name: If-Match
        in: header
        description: >-
          The `ETag` of an earlier reply. 412 `precondition_failed` if there has been a
          change since.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: With `*`, 412 `precondition_failed` if it exists already.
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ActivityUpdate"
            example:
              time_zone: Asia/Shanghai
              late_after: "09:00"
              workdays:
              - mon
              - tue
              - wed
              - thu
              - fri
              holidays:
              - "2025-01-01"
              make_up:
                window_days: 7
                per_month: 3
              rewards:
              - name: week
                when: streak
                reaches: 7
              - name: welcome
                when: total_days
                reaches: 1
                once: true
                payload:
                  coins: 50
              max_freezes: 2
              feed_days: 7
              keep_times: true
              shifts:
              - name: night
                starts: "22:00"
                ends: "06:00"
                grace_minutes: 5
              leave_kinds:
              - annual
              - sick
        required: true
      responses:
        "200":
          headers:
            ETag:
              schema:
                type: string
              description: For `If-Match`.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Activity"
              example:
                name: gym
                time_zone: Asia/Shanghai
                day_starts_at: "00:00"
                late_after: "09:00"
                workdays:
                - mon
                - tue
                - wed
                - thu
                - fri
                holidays:
                - "2025-01-01"
                extra_workdays: []
                holiday_lists: []
                make_up:
                  window_days: 7
                  per_month: 3
                  after_first_day: false
                keep_days: null
                rewards:
                - name: week
                  when: streak
                  reaches: 7
                  every: null
                  once: false
                  from: null
                  to: null
                  within_days: null
                  payload: null
                  freezes: 0
                  unit: null
                  segment: null
                - name: welcome
                  when: total_days
                  reaches: 1
                  every: null
                  once: true
                  from: null
                  to: null
                  within_days: null
                  payload:
                    coins: 50
                  freezes: 0
                  unit: null
                  segment: null
                redis_views: []
                remember_zones: true
                offline_hours: 0
                max_freezes: 2
                days_per_week: null
                week_starts: mon
                feed_days: 7
                keep_times: true
                early_before: null
                shifts:
                - name: night
                  starts: "22:00"
                  ends: "06:00"
                  grace_minutes: 5
                leave_kinds:
                - annual
                - sick
                earlier_workdays: []
                locked_through: null
                members_only: false
                earlier_rules: []
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - activities
      x-key: admin
    delete:
      summary: Delete an activity with its days, roster, audit trail and terminals
      description: >-
        It is taken out of keys, and a key that is left with nothing is deleted. `sign`
        is emptied, and stays with its settings.
      operationId: delete_activity
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Empty"
              example: {}
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - activities
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      x-key: admin
  "/v1/activities/{activity}/audit":
    get:
      summary: >-
        List make-ups, corrections, leave, notes, imports, and changes of members and
        settings, newest first
      operationId: list_audit_entries
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: user
        in: query
        description: Only this user's entries.
        required: false
        schema:
          type: string
          description: "A user id: 1 to 128 bytes, compared exactly."
        example: "43"
      - name: group
        in: query
        description: >-
          Only the entries about days that were spent in this group, and its present
          members' entries about no day.
        required: false
        schema:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
      - name: from
        in: query
        description: >-
          Only the entries about this day or a later one. One that is about no day counts
          for the day on which it was made.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
      - name: to
        in: query
        description: Likewise the last day.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
      - name: limit
        in: query
        description: "The most entries to answer: 1,000 if left out, and 100,000 at most. 0 gives the count alone."
        required: false
        schema:
          type: integer
          minimum: 0
        example: 1
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/AuditTrail"
              example:
                entries:
                - id: "22"
                  undoable: true
                  at: "2025-01-15T09:30:00Z"
                  action: clear
                  user: "43"
                  day: "2025-01-12"
                  reason: wrong badge
                  actor: null
                  before:
                    day: "2025-01-12"
                    status: "off"
                    late: false
                    made_up: false
                    rewards: []
                    first_at: null
                    last_at: null
                    late_minutes: 0
                    left_early: false
                    shift: null
                    leave: null
                    second_leave: null
                    punches: null
                    minutes_paired: null
                  after:
                    day: "2025-01-12"
                    status: "off"
                    late: false
                    made_up: false
                    rewards: []
                    first_at: null
                    last_at: null
                    late_minutes: 0
                    left_early: false
                    shift: null
                    leave: null
                    second_leave: null
                    punches: null
                    minutes_paired: null
                  undone: false
                  effective: null
                next: "15"
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - signing
      x-key: admin
  "/v1/activities/{activity}/audit/{entry}/undo":
    post:
      summary: Undo an upload, an import, a correction, leave or a swap
      description: |-
        Every day is then as if the change had never been made, and what came from elsewhere too stays. It needs the key
        that the change needed, is safe to repeat, and takes no grant back. 409 `cannot_undo` or `period_locked` if it cannot be done.
      operationId: undo_change
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: entry
        in: path
        required: true
        description: The `id` of an audit entry.
        schema:
          type: string
        example: "20"
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/UndoRequest"
            example:
              reason: the right badge after all
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Undone"
              example:
                audit_id: "23"
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - signing
      x-key: admin
  "/v1/activities/{activity}/days":
    get:
      summary: Count the users of each day
      operationId: get_day_counts
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: from
        in: query
        description: The first day. By default, 29 days before `to`.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-13"
      - name: to
        in: query
        description: The last day. By default, today.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-15"
      - name: segment
        in: query
        description: Count only the users in this named bitmap.
        required: false
        schema:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
      - name: group
        in: query
        description: Count only each member's days in this group.
        required: false
        schema:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
      - name: window
        in: query
        description: "Gives each day the distinct users of this many days that end on it: 7 for WAU, and 30 for MAU."
        required: false
        schema:
          type: integer
          minimum: 0
      - name: made_up
        in: query
        description: With `exclude`, made-up days don't count. `include` if left out.
        required: false
        schema:
          type: string
          description: Whether made-up days count.
          enum:
          - include
          - exclude
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DayCounts"
              example:
                days:
                - day: "2025-01-13"
                  count: 2
                  rolling: null
                - day: "2025-01-14"
                  count: 1
                  rolling: null
                - day: "2025-01-15"
                  count: 1
                  rolling: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - counting
      x-key: read
  "/v1/activities/{activity}/days/{day}/raw":
    get:
      summary: Download who signed in on a day
      description: "422 `not_numeric` if any of them has an id that is not a number below 2^32."
      operationId: get_day_raw
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: day
        in: path
        required: true
        description: "`YYYY-MM-DD`, `YYYYMMDD` or `today`."
        schema:
          type: string
        example: "2025-01-10"
      - name: format
        in: query
        required: false
        schema:
          type: string
          description: "`redis` is the string that Redis's `GET` returns, and `roaring` the portable format of the Roaring libraries."
          enum:
          - redis
          - roaring
        example: redis
      responses:
        "200":
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
                description: The bytes of a file.
              example: p
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - data
      x-key: read
    put:
      summary: Add a whole set of numeric ids to a day
      description: Corrected days are left alone.
      operationId: add_day_raw
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: day
        in: path
        required: true
        description: "`YYYY-MM-DD`, `YYYYMMDD` or `today`."
        schema:
          type: string
        example: "2025-01-10"
      - name: format
        in: query
        required: false
        schema:
          type: string
          description: "`redis` is the string that Redis's `GET` returns, and `roaring` the portable format of the Roaring libraries."
          enum:
          - redis
          - roaring
        example: redis
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The bytes of a file.
            example: p
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Count"
              example:
                count: 3
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - data
      x-key: admin
  "/v1/activities/{activity}/earned":
    post:
      summary: Record that users have had a `once` reward already, as after a migration
      description: It grants nothing, and keeps the reward from being granted to them.
      operationId: record_earned
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/EarnedRequest"
            example:
              reward: welcome
              set:
                roster:
                  activity: sign
                  day: today
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/EarnedAdded"
              example:
                added: 1
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - rewards
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      x-key: admin
  "/v1/activities/{activity}/exceptions":
    get:
      summary: List what should be looked at before payroll
      description: >-
        Single punches, punches that are held, punches on leave and long days. An entry
        goes once its cause is mended.
      operationId: list_exceptions
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      - name: from
        in: query
        description: By default, 29 days before `to`.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-13"
      - name: to
        in: query
        description: By default, today.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-15"
      - name: group
        in: query
        description: Only the days that people had in this group.
        required: false
        schema:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
      - name: limit
        in: query
        description: "The most entries to answer: 1,000 if left out, and 100,000 at most. 0 gives the count alone."
        required: false
        schema:
          type: integer
          minimum: 0
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Exceptions"
              example:
                count: 0
                exceptions: []
                next: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - attendance
      x-key: read
  "/v1/activities/{activity}/export":
    get:
      summary: Download the signed and excused days
      description: |-
        It is compressed for a caller that accepts gzip. The columns of the CSV are `user,day,status,late,made_up`, with `first_at,last_at` if the activity keeps times or has any, and
        import reads them back exactly. An id that a spreadsheet would run as a formula has `'` before it. Rewards,
        the standing of corrections and the audit trail travel in a backup only.
      operationId: export_sign_ins
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: from
        in: query
        description: The first day. By default, the earliest.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-13"
      - name: to
        in: query
        description: The last day. By default the latest, which may be an excused day to come.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-15"
      - name: group
        in: query
        description: Only the members of this group.
        required: false
        schema:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
      - name: format
        in: query
        description: "`csv`, the default, or `ndjson`: a JSON object on each line, with ids exactly as they are."
        required: false
        schema:
          type: string
          pattern: ^(csv|ndjson)$
      responses:
        "200":
          content:
            text/csv:
              schema:
                type: string
              example: |
                user,day,status,late,made_up
                42,2025-01-13,signed,false,false
                43,2025-01-13,signed,false,false
                42,2025-01-14,signed,false,false
                43,2025-01-14,excused,false,false
                42,2025-01-15,signed,false,false
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - data
      x-key: read
  "/v1/activities/{activity}/feed":
    get:
      summary: Read what happened, in the order of the commits
      description: |-
        An entry is written in the same transaction as its fact, so a wallet that reads the feed sees every grant, even if a
        sign-in's reply was lost. It needs `feed_days`. A cursor from which entries would be skipped is 410 `cursor_expired`.
      operationId: read_feed
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      - name: after
        in: query
        description: >-
          The `next` of the page before, or `latest` to start at the end. If left out, it
          starts at the oldest entry that is kept.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: "The most entries to answer: 1,000 if left out, and 10,000 at most."
        required: false
        schema:
          type: integer
          minimum: 0
      - name: wait
        in: query
        description: >-
          Holds an empty reply for up to this many seconds, 30 at most, until there is an
          entry.
        required: false
        schema:
          type: integer
          format: int64
          minimum: 0
      - name: type
        in: query
        description: |-
          Only entries of these types, with commas between them: `signed`, `granted`, `changed`, `bulk_changed`,
          `freeze_spent`, `freeze_returned` or `streak_lost`. If left out, it is the first four.
        required: false
        schema:
          type: string
          pattern: >-
            ^(signed|granted|changed|bulk_changed|freeze_spent|freeze_returned|streak_lost)(,(signed|granted|changed|bulk_changed|freeze_spent|freeze_returned|streak_lost))*$
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Feed"
              example:
                entries:
                - type: signed
                  at: "2025-01-15T09:30:00Z"
                  user: "42"
                  day: "2025-01-14"
                  grant: null
                  to: null
                  streak: null
                - type: granted
                  at: "2025-01-15T09:30:00Z"
                  user: "42"
                  day: "2025-01-14"
                  grant:
                    id: ed3c71c1a10f9d5edd9ca42233539233
                    name: welcome
                    payload:
                      coins: 50
                  to: null
                  streak: null
                - type: signed
                  at: "2025-01-15T09:30:00Z"
                  user: "42"
                  day: "2025-01-15"
                  grant: null
                  to: null
                  streak: null
                next: a-2-2506a9dab7f96e1
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - rewards
      x-key: read
  "/v1/activities/{activity}/frequency":
    get:
      summary: Count users by the number of days on which they came
      operationId: get_frequency
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: from
        in: query
        description: The first day. By default, 29 days before `to`.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-13"
      - name: to
        in: query
        description: The last day. By default, today.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-15"
      - name: segment
        in: query
        description: Count only the users in this named bitmap.
        required: false
        schema:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
      - name: group
        in: query
        description: Count only each member's days in this group.
        required: false
        schema:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
      - name: made_up
        in: query
        description: With `exclude`, made-up days don't count. `include` if left out.
        required: false
        schema:
          type: string
          description: Whether made-up days count.
          enum:
          - include
          - exclude
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Frequency"
              example:
                users_by_days:
                - days: 1
                  users: 1
                - days: 3
                  users: 1
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - counting
      x-key: read
  "/v1/activities/{activity}/groups":
    get:
      summary: List the groups that have members
      operationId: list_groups
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: group
        in: query
        description: Only this group.
        required: false
        schema:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/GroupList"
              example:
                groups:
                - name: Sales
                  members: 1
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - attendance
      x-key: read
  "/v1/activities/{activity}/holidays/import":
    post:
      summary: Import holidays from an iCalendar file
      description: |-
        Adds the days of its all-day events to `holidays`, and China's make-up workdays to `extra_workdays`. Google's
        observances are skipped. If any event has Apple's `WORK-HOLIDAY`, only those are days off.
        `DTEND` is exclusive, and rules that end are expanded. All or nothing, and safe to repeat.
        An event that cannot be expanded refuses the file, by its `SUMMARY` and the property.
      operationId: import_holidays
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      - name: since
        in: query
        description: Leave out the days before this one, such as those that are locked.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`.
      - name: dry_run
        in: query
        description: >-
          Change nothing, and list what each day would become. What the import would
          refuse is refused.
        required: false
        schema:
          type: boolean
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The bytes of a file.
            example: |
              BEGIN:VCALENDAR
              BEGIN:VEVENT
              SUMMARY:Winter break
              DTSTART;VALUE=DATE:20251224
              DTEND;VALUE=DATE:20251227
              END:VEVENT
              END:VCALENDAR
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/HolidaysImported"
              example:
                added: 3
                workdays: 0
                skipped: 0
                days: []
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - data
      x-key: admin
  "/v1/activities/{activity}/import":
    post:
      summary: Import a file of sign-ins
      description: |-
        The body is delimited text or a workbook, with a row for each punch or day, or a column for each day. All or nothing,
        safe to repeat, and no reward. Corrections stand. Whatever could change the result and was not understood
        refuses the file with a question. A dry run lists all such doubts in `warnings`.
      operationId: import_sign_ins
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: user_column
        in: query
        description: "The column of user ids: its header text, or its number from 1."
        required: false
        schema:
          type: string
      - name: time_column
        in: query
        description: "The column of dates or timestamps: its header text, or its number from 1."
        required: false
        schema:
          type: string
      - name: time_of_day_column
        in: query
        description: "The column of the times at which people came: its header text, its number from 1, or `none`."
        required: false
        schema:
          type: string
      - name: time_out_column
        in: query
        description: |-
          The columns of a row's further punches, such as when people went, with commas between them. `all` confirms those
          that are found, and `none` reads only the times in.
        required: false
        schema:
          type: string
      - name: status_column
        in: query
        description: "The column of statuses: its header text, its number from 1, or `none`."
        required: false
        schema:
          type: string
      - name: statuses
        in: query
        description: >-
          What status words mean, as in WO:skip,ABS:absent,PL:excused,L:late,WFH:signed.
          An empty word stands for an empty cell.
        required: false
        schema:
          type: string
      - name: layout
        in: query
        description: >-
          Either `rows`, with a row for each punch or day, or `grid`, with a column for
          each day.
        required: false
        schema:
          type: string
          enum:
          - rows
          - grid
      - name: month
        in: query
        description: >-
          The month of a grid's first day, such as 2025-03, where its header lacks it or
          is out of date.
        required: false
        schema:
          type: string
          description: A month, as `YYYY-MM`.
      - name: user
        in: query
        description: Whose file it is, if it has no column of users.
        required: false
        schema:
          type: string
      - name: since
        in: query
        description: Skip the rows before this day.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`.
      - name: name_column
        in: query
        description: "A roster's column of names: its header text, its number from 1, or `none`."
        required: false
        schema:
          type: string
      - name: joined_column
        in: query
        description: "A roster's column of first days at work: its header text, its number from 1, or `none`."
        required: false
        schema:
          type: string
      - name: left_column
        in: query
        description: "A roster's column of last days at work: its header text, its number from 1, or `none`."
        required: false
        schema:
          type: string
      - name: group_column
        in: query
        description: "A roster's column of groups: its header text, its number from 1, or `none`."
        required: false
        schema:
          type: string
      - name: badge_column
        in: query
        description: "A roster's column of badges, with commas between a member's: its header text, its number from 1, or `none`."
        required: false
        schema:
          type: string
      - name: cycle_column
        in: query
        description: "A roster's column of cycles, such as early,early,-,-: its header text, its number from 1, or `none`."
        required: false
        schema:
          type: string
      - name: cycle_from_column
        in: query
        description: >-
          A roster's column of the days on which cycles start, or `none`. Without one, a
          new cycle starts today.
        required: false
        schema:
          type: string
      - name: effective
        in: query
        description: The day from which a roster's groups, badges and cycles hold, in place of today.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
      - name: date_order
        in: query
        description: How to read a date such as 1/2/25, where the file does not show it.
        required: false
        schema:
          type: string
          description: How to read a date such as `1/2/25`.
          enum:
          - dmy
          - mdy
          - ymd
      - name: encoding
        in: query
        description: >-
          The text's encoding, such as gbk or windows-1252. UTF-8 by default, and a BOM
          wins.
        required: false
        schema:
          type: string
      - name: sheet
        in: query
        description: "A workbook's sheet: its name, or its number from 1. It is needed if several hold attendance."
        required: false
        schema:
          type: string
      - name: exact_ids
        in: query
        description: Take ids such as 1001.0 or NULL as they are, instead of as bad rows.
        required: false
        schema:
          type: boolean
      - name: skip_bad_rows
        in: query
        description: Leave out bad rows, instead of refusing the file.
        required: false
        schema:
          type: boolean
      - name: strict
        in: query
        description: "`false` goes ahead despite doubts. Otherwise a doubt refuses the file, and with `true` also its dry run."
        required: false
        schema:
          type: boolean
      - name: dry_run
        in: query
        description: Show what would be imported, and write nothing.
        required: false
        schema:
          type: boolean
      - name: allow_unknown_users
        in: query
        description: >-
          Take ids that are neither members nor badges, although the activity has a
          roster.
        required: false
        schema:
          type: boolean
      - name: conflicts
        in: query
        description: >-
          Which wins where a day is both signed and absent. `absent` also clears the days
          that are stored.
        required: false
        schema:
          type: string
          enum:
          - signed
          - absent
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The bytes of a file.
            example: |
              Employee ID,Date
              42,2025-01-13
              42,2025-01-14
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Imported"
              example:
                rows: 2
                added: 1
                already: 1
                kept: 0
                locked: 0
                held: 0
                audit_id: "8"
                cleared: 0
                skipped: 0
                first_day: "2025-01-13"
                last_day: "2025-01-14"
                user_column: Employee ID
                time_column: Date
                layout: rows
                sheet: null
                other_sheets: []
                columns:
                - name: Employee ID
                  used_as: user
                - name: Date
                  used_as: date
                statuses: []
                preview:
                - user: "42"
                  day: "2025-01-13"
                  status: signed
                  late: false
                - user: "42"
                  day: "2025-01-14"
                  status: signed
                  late: false
                bad_rows: []
                warnings: []
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - data
      x-key: admin
  "/v1/activities/{activity}/leaderboard":
    get:
      summary: List the users with the longest streaks or the most days
      operationId: get_leaderboard
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: by
        in: query
        description: >-
          The current streak, which is the default, or the days signed from `from` to
          `to`.
        required: false
        schema:
          type: string
          enum:
          - streak
          - days
        example: days
      - name: limit
        in: query
        description: "10 if left out."
        required: false
        schema:
          type: integer
          minimum: 0
      - name: from
        in: query
        description: The first day. By default, 29 days before `to`.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-13"
      - name: to
        in: query
        description: The last day. By default, today.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-15"
      - name: segment
        in: query
        description: Count only the users in this named bitmap.
        required: false
        schema:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
      - name: group
        in: query
        description: Count only each member's days in this group.
        required: false
        schema:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Leaderboard"
              example:
                leaders:
                - user: "42"
                  value: 3
                - user: "43"
                  value: 1
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - counting
      x-key: read
  "/v1/activities/{activity}/members":
    get:
      summary: List or search the roster
      operationId: list_members
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: limit
        in: query
        description: "The most entries to answer: 1,000 if left out, and 100,000 at most. 0 gives the count alone."
        required: false
        schema:
          type: integer
          minimum: 0
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      - name: users
        in: query
        description: >-
          User ids, one on each line (`%0A`). The reply is those of them who are members,
          in that order and on one page.
        required: false
        schema:
          type: string
      - name: group
        in: query
        description: Only those who are in this group today.
        required: false
        schema:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
      - name: q
        in: query
        description: >-
          Only the members whose id or name holds each of these words. Case and accents
          do not count.
        required: false
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/MemberList"
              example:
                count: 2
                members:
                - user: "42"
                  name: Ana
                  joined: "2025-01-13"
                  left: null
                  group: Sales
                  schedules: []
                  earlier_stints: []
                  badges: []
                  holiday_list: null
                - user: "43"
                  name: Bo
                  joined: "2025-01-13"
                  left: null
                  group: null
                  schedules: []
                  earlier_stints: []
                  badges: []
                  holiday_list: null
                next: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - attendance
      x-key: read
    post:
      summary: Add or change many members
      description: All or nothing. Members who are not named stay as they are.
      operationId: save_members
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      - name: effective
        in: query
        description: "`group`, `badges`, `holiday_list` and `schedules` change from this day on, and earlier days stay as they were."
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/MembersUpdate"
            example:
              members:
              - user: "43"
                name: Bo
                joined: "2025-01-13"
                schedules:
                - from: "2025-01-13"
                  cycle:
                  - night
                  - night
                  - null
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Saved"
              example:
                saved: 1
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - attendance
      x-key: admin
  "/v1/activities/{activity}/members/{user}":
    get:
      summary: Read a member
      operationId: get_member
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "42"
      responses:
        "200":
          headers:
            ETag:
              schema:
                type: string
              description: For `If-Match`.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Member"
              example:
                user: "42"
                name: Ana
                joined: "2025-01-13"
                left: null
                group: Sales
                schedules: []
                earlier_stints: []
                badges: []
                holiday_list: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - attendance
      x-key: read
    put:
      summary: Add a member, or change the fields that are given
      description: >-
        It takes the headers `If-Match` and `If-None-Match`, as an activity's `PUT`
        does.
      operationId: put_member
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "42"
      - name: effective
        in: query
        description: "`group`, `badges`, `holiday_list` and `schedules` change from this day on, and earlier days stay as they were."
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/MemberUpdate"
            example:
              name: Ana
              joined: "2025-01-13"
              group: Sales
        required: true
      responses:
        "200":
          headers:
            ETag:
              schema:
                type: string
              description: For `If-Match`.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Member"
              example:
                user: "42"
                name: Ana
                joined: "2025-01-13"
                left: null
                group: Sales
                schedules: []
                earlier_stints: []
                badges: []
                holiday_list: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - attendance
      x-key: admin
    delete:
      summary: Take a user off the roster
      description: >-
        Their days stay. The reply is the member as they were, with nulls if they were
        none.
      operationId: delete_member
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "44"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Member"
              example:
                user: "44"
                name: Chen
                joined: "2025-01-14"
                left: null
                group: null
                schedules: []
                earlier_stints: []
                badges: []
                holiday_list: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - attendance
      x-key: admin
  "/v1/activities/{activity}/members/{user}/shifts/{day}":
    put:
      summary: Give a member a shift or a day off for one day
      description: >-
        It overrides their schedule and any holiday. The punches around that day are
        placed and judged again.
      operationId: set_day_shift
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "43"
      - name: day
        in: path
        required: true
        description: "`YYYY-MM-DD`, `YYYYMMDD` or `today`."
        schema:
          type: string
        example: "2025-01-18"
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DayShift"
            example:
              shift: night
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DayRow"
              example:
                day: "2025-01-18"
                status: pending
                late: false
                made_up: false
                rewards: []
                first_at: null
                last_at: null
                late_minutes: 0
                left_early: false
                shift: night
                leave: null
                second_leave: null
                punches: []
                minutes_paired: 0
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - attendance
      x-key: admin
    delete:
      summary: Let a member's schedule hold again for one day
      operationId: reset_day_shift
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "43"
      - name: day
        in: path
        required: true
        description: "`YYYY-MM-DD`, `YYYYMMDD` or `today`."
        schema:
          type: string
        example: "2025-01-18"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DayRow"
              example:
                day: "2025-01-18"
                status: "off"
                late: false
                made_up: false
                rewards: []
                first_at: null
                last_at: null
                late_minutes: 0
                left_early: false
                shift: null
                leave: null
                second_leave: null
                punches: []
                minutes_paired: 0
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - attendance
      x-key: admin
  "/v1/activities/{activity}/profiles":
    post:
      summary: Set users' zones and freezes, as in a migration
      description: All or nothing, and safe to repeat. The limits on changes of zone do not apply.
      operationId: set_profiles
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Profiles"
            example:
              profiles:
              - user: "44"
                time_zone: Europe/Berlin
                freezes: 1
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ProfilesSaved"
              example:
                saved: 1
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - rewards
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      x-key: write
  "/v1/activities/{activity}/retention":
    get:
      summary: Count how many of each cohort came back in each later period
      operationId: get_retention
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: from
        in: query
        description: The first day. By default, 29 days before `to`.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-13"
      - name: to
        in: query
        description: The last day. By default, today.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-13"
      - name: segment
        in: query
        description: Count only the users in this named bitmap.
        required: false
        schema:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
      - name: group
        in: query
        description: Count only each member's days in this group.
        required: false
        schema:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
      - name: period
        in: query
        description: "`day` if left out. `from` and `to` are widened to whole periods."
        required: false
        schema:
          type: string
          description: Weeks start on the activity's `week_starts`.
          enum:
          - day
          - week
          - month
      - name: cohort
        in: query
        description: "`first` if left out."
        required: false
        schema:
          type: string
          description: "`first`: those whose first sign-in ever is in the period. `active`: all who signed in during it."
          enum:
          - first
          - active
      - name: until
        in: query
        description: >-
          Cohorts are followed up to the period that holds this day. By default `to`, and
          not before it.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-15"
      - name: return_to
        in: query
        description: "`retained` counts the days of this other activity, as from signing up to buying."
        required: false
        schema:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
      - name: made_up
        in: query
        description: With `exclude`, made-up days don't count. `include` if left out.
        required: false
        schema:
          type: string
          description: Whether made-up days count.
          enum:
          - include
          - exclude
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Retention"
              example:
                cohorts:
                - start: "2025-01-13"
                  size: 2
                  retained:
                  - 2
                  - 1
                  - 1
                average:
                - users: 2
                  retained: 2
                - users: 2
                  retained: 1
                - users: 0
                  retained: 0
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - counting
      x-key: read
  "/v1/activities/{activity}/rollups/verify":
    post:
      summary: Recompute `stats` from the daily bitmaps, and compare
      operationId: verify_rollups
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Verification"
              example:
                ok: true
                mismatches: []
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - counting
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      x-key: admin
  "/v1/activities/{activity}/roster/import":
    post:
      summary: Import a file of members
      description: |-
        Its columns are the user, and any of `name`, `joined` and `left`. Groups, badges and cycles are read from the columns that
        the parameters name, and a cycle joins the member's schedules. A column that the file lacks keeps what is recorded,
        and an empty cell clears it. All or nothing.
      operationId: import_roster
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: user_column
        in: query
        description: "The column of user ids: its header text, or its number from 1."
        required: false
        schema:
          type: string
      - name: time_column
        in: query
        description: "The column of dates or timestamps: its header text, or its number from 1."
        required: false
        schema:
          type: string
      - name: time_of_day_column
        in: query
        description: "The column of the times at which people came: its header text, its number from 1, or `none`."
        required: false
        schema:
          type: string
      - name: time_out_column
        in: query
        description: |-
          The columns of a row's further punches, such as when people went, with commas between them. `all` confirms those
          that are found, and `none` reads only the times in.
        required: false
        schema:
          type: string
      - name: status_column
        in: query
        description: "The column of statuses: its header text, its number from 1, or `none`."
        required: false
        schema:
          type: string
      - name: statuses
        in: query
        description: >-
          What status words mean, as in WO:skip,ABS:absent,PL:excused,L:late,WFH:signed.
          An empty word stands for an empty cell.
        required: false
        schema:
          type: string
      - name: layout
        in: query
        description: >-
          Either `rows`, with a row for each punch or day, or `grid`, with a column for
          each day.
        required: false
        schema:
          type: string
          enum:
          - rows
          - grid
      - name: month
        in: query
        description: >-
          The month of a grid's first day, such as 2025-03, where its header lacks it or
          is out of date.
        required: false
        schema:
          type: string
          description: A month, as `YYYY-MM`.
      - name: user
        in: query
        description: Whose file it is, if it has no column of users.
        required: false
        schema:
          type: string
      - name: since
        in: query
        description: Skip the rows before this day.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`.
      - name: name_column
        in: query
        description: "A roster's column of names: its header text, its number from 1, or `none`."
        required: false
        schema:
          type: string
      - name: joined_column
        in: query
        description: "A roster's column of first days at work: its header text, its number from 1, or `none`."
        required: false
        schema:
          type: string
      - name: left_column
        in: query
        description: "A roster's column of last days at work: its header text, its number from 1, or `none`."
        required: false
        schema:
          type: string
      - name: group_column
        in: query
        description: "A roster's column of groups: its header text, its number from 1, or `none`."
        required: false
        schema:
          type: string
      - name: badge_column
        in: query
        description: "A roster's column of badges, with commas between a member's: its header text, its number from 1, or `none`."
        required: false
        schema:
          type: string
      - name: cycle_column
        in: query
        description: "A roster's column of cycles, such as early,early,-,-: its header text, its number from 1, or `none`."
        required: false
        schema:
          type: string
      - name: cycle_from_column
        in: query
        description: >-
          A roster's column of the days on which cycles start, or `none`. Without one, a
          new cycle starts today.
        required: false
        schema:
          type: string
      - name: effective
        in: query
        description: The day from which a roster's groups, badges and cycles hold, in place of today.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
      - name: date_order
        in: query
        description: How to read a date such as 1/2/25, where the file does not show it.
        required: false
        schema:
          type: string
          description: How to read a date such as `1/2/25`.
          enum:
          - dmy
          - mdy
          - ymd
      - name: encoding
        in: query
        description: >-
          The text's encoding, such as gbk or windows-1252. UTF-8 by default, and a BOM
          wins.
        required: false
        schema:
          type: string
      - name: sheet
        in: query
        description: "A workbook's sheet: its name, or its number from 1. It is needed if several hold attendance."
        required: false
        schema:
          type: string
      - name: exact_ids
        in: query
        description: Take ids such as 1001.0 or NULL as they are, instead of as bad rows.
        required: false
        schema:
          type: boolean
      - name: skip_bad_rows
        in: query
        description: Leave out bad rows, instead of refusing the file.
        required: false
        schema:
          type: boolean
      - name: strict
        in: query
        description: "`false` goes ahead despite doubts. Otherwise a doubt refuses the file, and with `true` also its dry run."
        required: false
        schema:
          type: boolean
      - name: dry_run
        in: query
        description: Show what would be imported, and write nothing.
        required: false
        schema:
          type: boolean
      - name: allow_unknown_users
        in: query
        description: >-
          Take ids that are neither members nor badges, although the activity has a
          roster.
        required: false
        schema:
          type: boolean
      - name: conflicts
        in: query
        description: >-
          Which wins where a day is both signed and absent. `absent` also clears the days
          that are stored.
        required: false
        schema:
          type: string
          enum:
          - signed
          - absent
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The bytes of a file.
            example: |
              user,name,joined
              43,Bo,2025-01-13
              44,Chen,2025-01-14
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RosterImported"
              example:
                saved: 2
                added: 2
                changed: 0
                unchanged: 0
                audit_id: "5"
                sheet: null
                other_sheets: []
                changes:
                - user: "43"
                  added: true
                  before:
                    name: null
                    joined: null
                  after:
                    name: Bo
                    joined: "2025-01-13"
                - user: "44"
                  added: true
                  before:
                    name: null
                    joined: null
                  after:
                    name: Chen
                    joined: "2025-01-14"
                columns:
                - name: user
                  used_as: user
                - name: name
                  used_as: name
                - name: joined
                  used_as: joined
                preview:
                - user: "43"
                  name: Bo
                  joined: "2025-01-13"
                  left: null
                  group: null
                  badges: null
                  cycle: null
                  cycle_from: null
                - user: "44"
                  name: Chen
                  joined: "2025-01-14"
                  left: null
                  group: null
                  badges: null
                  cycle: null
                  cycle_from: null
                bad_rows: []
                warnings: []
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - data
      x-key: admin
  "/v1/activities/{activity}/sheet":
    get:
      summary: Read the attendance sheet of a month or a pay period
      description: >-
        It has a row for each member whose roster dates touch its days, and for anyone
        else who signed in on them.
      operationId: get_sheet
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: month
        in: query
        description: This month if left out.
        required: false
        schema:
          type: string
          description: A month, as `YYYY-MM`.
        example: "2025-01"
      - name: from
        in: query
        description: >-
          With `to` and in place of `month`, the first day of a pay period of up to 366
          days.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
      - name: to
        in: query
        description: Its last day.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
      - name: segment
        in: query
        description: Only the users in this named bitmap.
        required: false
        schema:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
      - name: group
        in: query
        description: Only each member's days in this group.
        required: false
        schema:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
      - name: mark
        in: query
        description: Only the users with this mark on any of the days.
        required: false
        schema:
          type: string
          description: >-
            What a user's day must be to count. `absent` and `pending` hold roster members
            only.
          enum:
          - signed
          - late
          - made_up
          - excused
          - absent
          - pending
          - frozen
          - left_early
          - single_punch
      - name: q
        in: query
        description: >-
          Only the users whose id or name holds each of these words. Case and accents do
          not count.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: "The most entries to answer: 1,000 if left out, and 100,000 at most. 0 gives the count alone."
        required: false
        schema:
          type: integer
          minimum: 0
        example: 1
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Sheet"
              example:
                month: "2025-01"
                days:
                - "2025-01-01"
                - "2025-01-02"
                - "2025-01-03"
                - "2025-01-04"
                - "2025-01-05"
                - "2025-01-06"
                - "2025-01-07"
                - "2025-01-08"
                - "2025-01-09"
                - "2025-01-10"
                - "2025-01-11"
                - "2025-01-12"
                - "2025-01-13"
                - "2025-01-14"
                - "2025-01-15"
                - "2025-01-16"
                - "2025-01-17"
                - "2025-01-18"
                - "2025-01-19"
                - "2025-01-20"
                - "2025-01-21"
                - "2025-01-22"
                - "2025-01-23"
                - "2025-01-24"
                - "2025-01-25"
                - "2025-01-26"
                - "2025-01-27"
                - "2025-01-28"
                - "2025-01-29"
                - "2025-01-30"
                - "2025-01-31"
                count: 2
                rows:
                - user: "42"
                  name: Ana
                  statuses:
                  - "off"
                  - "off"
                  - "off"
                  - "off"
                  - "off"
                  - "off"
                  - "off"
                  - "off"
                  - "off"
                  - "off"
                  - "off"
                  - "off"
                  - signed
                  - signed
                  - signed
                  - pending
                  - pending
                  - pending
                  - pending
                  - pending
                  - pending
                  - pending
                  - pending
                  - pending
                  - pending
                  - pending
                  - pending
                  - pending
                  - pending
                  - pending
                  - pending
                  late_days: []
                  required: 19
                  signed: 3
                  signed_off_days: 0
                  late: 0
                  excused: 0
                  absent: 0
                  pending: 16
                  group: Sales
                  left_early: 0
                  late_minutes: 0
                  minutes_present: 0
                  leave: []
                  single_punch: 0
                  minutes_paired: 0
                  rate: 1.0
                  half_days: []
                next: "2b"
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - attendance
      x-key: read
  "/v1/activities/{activity}/sheet.csv":
    get:
      summary: Download the whole sheet as CSV, with a byte order mark for Excel
      operationId: get_sheet_csv
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: month
        in: query
        description: This month if left out.
        required: false
        schema:
          type: string
          description: A month, as `YYYY-MM`.
        example: "2025-01"
      - name: from
        in: query
        description: >-
          With `to` and in place of `month`, the first day of a pay period of up to 366
          days.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
      - name: to
        in: query
        description: Its last day.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
      - name: segment
        in: query
        description: Only the users in this named bitmap.
        required: false
        schema:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
      - name: group
        in: query
        description: Only each member's days in this group.
        required: false
        schema:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
      - name: mark
        in: query
        description: Only the users with this mark on any of the days.
        required: false
        schema:
          type: string
          description: >-
            What a user's day must be to count. `absent` and `pending` hold roster members
            only.
          enum:
          - signed
          - late
          - made_up
          - excused
          - absent
          - pending
          - frozen
          - left_early
          - single_punch
      responses:
        "200":
          content:
            text/csv:
              schema:
                type: string
              example: "\uFEFFuser,name,2025-01-01,2025-01-02,2025-01-03,2025-01-04,2025-01-05,2025-01-06,2025-01-07,2025-01-08,2025-01-09,2025-01-10,2025-01-11,2025-01-12,2025-01-13,2025-01-14,2025-01-15,2025-01-16,2025-01-17,2025-01-18,2025-01-19,2025-01-20,2025-01-21,2025-01-22,2025-01-23,2025-01-24,2025-01-25,2025-01-26,2025-01-27,2025-01-28,2025-01-29,2025-01-30,2025-01-31,required,signed,signed_off_days,late,excused,absent,pending,group,rate\r\n42,Ana,off,off,off,off,off,off,off,off,off,off,off,off,signed,signed,signed,pending,pending,pending,pending,pending,pending,pending,pending,pending,pending,pending,pending,pending,pending,pending,pending,19,3,0,0,0,0,16,Sales,1.0000\r\n43,Bo,off,off,off,off,off,off,off,off,off,off,off,off,signed,excused,pending,pending,pending,pending,pending,pending,pending,pending,pending,pending,pending,pending,pending,pending,pending,pending,pending,19,1,0,0,1,0,17,,1.0000\r\n"
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - attendance
      x-key: read
  "/v1/activities/{activity}/sheet.xlsx":
    get:
      summary: Download the whole sheet as a formatted Excel workbook
      operationId: get_sheet_xlsx
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: month
        in: query
        description: This month if left out.
        required: false
        schema:
          type: string
          description: A month, as `YYYY-MM`.
        example: "2025-01"
      - name: from
        in: query
        description: >-
          With `to` and in place of `month`, the first day of a pay period of up to 366
          days.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
      - name: to
        in: query
        description: Its last day.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
      - name: segment
        in: query
        description: Only the users in this named bitmap.
        required: false
        schema:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
      - name: group
        in: query
        description: Only each member's days in this group.
        required: false
        schema:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
      - name: mark
        in: query
        description: Only the users with this mark on any of the days.
        required: false
        schema:
          type: string
          description: >-
            What a user's day must be to count. `absent` and `pending` hold roster members
            only.
          enum:
          - signed
          - late
          - made_up
          - excused
          - absent
          - pending
          - frozen
          - left_early
          - single_punch
      responses:
        "200":
          content:
            application/vnd.openxmlformats-officedocument.spreadsheetml.sheet:
              schema:
                type: string
                format: binary
                description: The bytes of a file.
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - attendance
      x-key: read
  "/v1/activities/{activity}/sign-ins":
    post:
      summary: Record many sign-ins
      description: >-
        All or nothing, safe to repeat, and no reward. Corrections stand, and no locked
        day changes. Undo it by its `audit_id`.
      operationId: add_sign_ins
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/BulkSignIns"
            example:
              sign_ins:
              - user: "42"
                day: "2025-01-13"
              - user: "43"
                at: "2025-01-13T08:55:00Z"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/MergeCounts"
              example:
                added: 2
                already: 0
                kept: 0
                locked: 0
                held: 0
                audit_id: "7"
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - signing
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      x-key: admin
  "/v1/activities/{activity}/sign-ins/live":
    post:
      summary: Sign many users in, as their own sign-ins
      description: >-
        For a queue or a gateway. Unlike an upload's rows they earn rewards, and each
        succeeds or is refused by itself.
      operationId: sign_in_many
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/LiveSignIns"
            example:
              sign_ins:
              - user: "42"
                at: "2025-01-15T08:00:00Z"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/LiveResults"
              example:
                results:
                - user: "42"
                  day: "2025-01-15"
                  first: true
                  rank: 1
                  late: true
                  streak: 2
                  rewards: []
                  name: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - signing
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      x-key: write
  "/v1/activities/{activity}/stats":
    get:
      summary: Count the users of today, the last 7 and 30 days, and this month
      description: >-
        It takes the same time however many users there are. For a `group`, it is
        counted anew.
      operationId: get_stats
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: group
        in: query
        description: Only this group.
        required: false
        schema:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Stats"
              example:
                day: "2025-01-15"
                today: 1
                all_7_days: 0
                any_7_days: 2
                any_30_days: 2
                all_month: 0
                any_month: 2
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - counting
      x-key: read
  "/v1/activities/{activity}/summaries":
    post:
      summary: Read the streaks and totals of many users
      operationId: get_summaries
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SummariesRequest"
            example:
              users:
              - "42"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Summaries"
              example:
                users:
                - user: "42"
                  today: "2025-01-15"
                  signed_today: true
                  streak: 3
                  longest_streak: 3
                  total_days: 3
                  month_days: 3
                  year_days: 3
                  first_day: "2025-01-13"
                  last_day: "2025-01-15"
                  make_ups_left: 0
                  time_zone: null
                  streak_expires_at: "2025-01-17T00:00:00Z"
                  freezes: null
                  week_streak: null
                  week_starts: mon
                  is_member: true
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - signing
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      x-key: read
  "/v1/activities/{activity}/trend":
    get:
      summary: "Count active users by day, week or month: first-time, returning and resurrected"
      operationId: get_trend
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: from
        in: query
        description: The first day. By default, 29 days before `to`.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-14"
      - name: to
        in: query
        description: The last day. By default, today.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-15"
      - name: segment
        in: query
        description: Count only the users in this named bitmap.
        required: false
        schema:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
      - name: group
        in: query
        description: Count only each member's days in this group.
        required: false
        schema:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
      - name: period
        in: query
        description: "`day` if left out. `from` and `to` are widened to whole periods."
        required: false
        schema:
          type: string
          description: Weeks start on the activity's `week_starts`.
          enum:
          - day
          - week
          - month
        example: day
      - name: made_up
        in: query
        description: With `exclude`, made-up days don't count. `include` if left out.
        required: false
        schema:
          type: string
          description: Whether made-up days count.
          enum:
          - include
          - exclude
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Trend"
              example:
                periods:
                - start: "2025-01-14"
                  complete: true
                  active: 1
                  first_time: 0
                  returning: 1
                  resurrected: 0
                  dormant: 1
                - start: "2025-01-15"
                  complete: false
                  active: 1
                  first_time: 0
                  returning: 1
                  resurrected: 0
                  dormant: 0
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - counting
      x-key: read
  "/v1/activities/{activity}/users":
    get:
      summary: List the users who signed in, were late, or were absent in a range of days
      operationId: list_users
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: from
        in: query
        description: The first day. By default, 29 days before `to`.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-13"
      - name: to
        in: query
        description: The last day. By default, today.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-15"
      - name: segment
        in: query
        description: Count only the users in this named bitmap.
        required: false
        schema:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
      - name: group
        in: query
        description: Count only each member's days in this group.
        required: false
        schema:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
      - name: match
        in: query
        description: "`any` if left out."
        required: false
        schema:
          type: string
          description: On any of the range's calendar days, or on all of them.
          enum:
          - any
          - all
        example: any
      - name: at_least
        in: query
        description: On at least this many days. Not together with `match`.
        required: false
        schema:
          type: integer
          format: int32
          minimum: 0
      - name: mark
        in: query
        description: "`signed` if left out. `pending` for today is who has yet to come."
        required: false
        schema:
          type: string
          description: >-
            What a user's day must be to count. `absent` and `pending` hold roster members
            only.
          enum:
          - signed
          - late
          - made_up
          - excused
          - absent
          - pending
          - frozen
          - left_early
          - single_punch
      - name: limit
        in: query
        description: "The most entries to answer: 1,000 if left out, and 100,000 at most. 0 gives the count alone."
        required: false
        schema:
          type: integer
          minimum: 0
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/UserList"
              example:
                count: 2
                users:
                - "42"
                - "43"
                next: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - counting
      x-key: read
  "/v1/activities/{activity}/users/{user}":
    get:
      summary: Read a user's streaks and totals
      description: A user who was never seen has no sign-ins.
      operationId: get_user
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "42"
      - name: time_zone
        in: query
        description: The user's own zone, which decides their today.
        required: false
        schema:
          type: string
          description: An IANA time zone.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Summary"
              example:
                user: "42"
                today: "2025-01-15"
                signed_today: true
                streak: 3
                longest_streak: 3
                total_days: 3
                month_days: 3
                year_days: 3
                first_day: "2025-01-13"
                last_day: "2025-01-15"
                make_ups_left: 0
                time_zone: null
                streak_expires_at: "2025-01-17T00:00:00Z"
                freezes: null
                week_streak: null
                week_starts: mon
                is_member: true
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - signing
      x-key: read
  "/v1/activities/{activity}/users/{user}/days":
    get:
      summary: "Read a user's calendar: a row for every day"
      operationId: get_user_calendar
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "42"
      - name: from
        in: query
        description: By default, the 1st of the month that holds `to`, or of this month.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-14"
      - name: to
        in: query
        description: >-
          By default, the last day of this month, or of the month that holds `from` if
          that is later.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-16"
      - name: time_zone
        in: query
        description: The user's own zone, which decides their today.
        required: false
        schema:
          type: string
          description: An IANA time zone.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Calendar"
              example:
                user: "42"
                count: 2
                days:
                - day: "2025-01-14"
                  status: signed
                  late: false
                  made_up: false
                  rewards: []
                  first_at: null
                  last_at: null
                  late_minutes: 0
                  left_early: false
                  shift: null
                  leave: null
                  second_leave: null
                  punches: null
                  minutes_paired: null
                - day: "2025-01-15"
                  status: signed
                  late: false
                  made_up: false
                  rewards: []
                  first_at: null
                  last_at: null
                  late_minutes: 0
                  left_early: false
                  shift: null
                  leave: null
                  second_leave: null
                  punches: null
                  minutes_paired: null
                - day: "2025-01-16"
                  status: pending
                  late: false
                  made_up: false
                  rewards: []
                  first_at: null
                  last_at: null
                  late_minutes: 0
                  left_early: false
                  shift: null
                  leave: null
                  second_leave: null
                  punches: null
                  minutes_paired: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - signing
      x-key: read
  "/v1/activities/{activity}/users/{user}/days/{day}":
    get:
      summary: Read one of a user's days
      operationId: get_user_day
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "42"
      - name: day
        in: path
        required: true
        description: "`YYYY-MM-DD`, `YYYYMMDD` or `today`."
        schema:
          type: string
        example: today
      - name: time_zone
        in: query
        description: The user's own zone, which decides their today.
        required: false
        schema:
          type: string
          description: An IANA time zone.
      responses:
        "200":
          headers:
            ETag:
              schema:
                type: string
              description: For `If-Match`.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DayRow"
              example:
                day: "2025-01-15"
                status: signed
                late: false
                made_up: false
                rewards: []
                first_at: null
                last_at: null
                late_minutes: 0
                left_early: false
                shift: null
                leave: null
                second_leave: null
                punches: null
                minutes_paired: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - signing
      x-key: read
    put:
      summary: Sign or excuse a user's day, as a correction
      description: |-
        It lies over the punches, and destroys none. There is no window, quota or reward. A future day can only be excused.
        It takes the header `If-Match`, as an activity's `PUT` does.
      operationId: correct_user_day
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "43"
      - name: day
        in: path
        required: true
        description: "`YYYY-MM-DD`, `YYYYMMDD` or `today`."
        schema:
          type: string
        example: "2025-01-14"
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/DayCorrection"
            example:
              status: excused
              reason: doctor's note
      responses:
        "200":
          headers:
            ETag:
              schema:
                type: string
              description: For `If-Match`.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DayRow"
              example:
                day: "2025-01-14"
                status: excused
                late: false
                made_up: false
                rewards: []
                first_at: null
                last_at: null
                late_minutes: 0
                left_early: false
                shift: null
                leave:
                  kind: null
                  part: null
                second_leave: null
                punches: null
                minutes_paired: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - signing
      x-key: admin
    delete:
      summary: Clear a user's day, as a correction
      description: |-
        It voids the punches that the day has, which stay void if they are sent again, and takes its corrections and leave.
        A new punch counts. Without `keep_times`, uploads leave the day unsigned. On an unsigned day with leave it only
        withdraws the leave. It takes the header `If-Match`.
      operationId: clear_user_day
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "43"
      - name: day
        in: path
        required: true
        description: "`YYYY-MM-DD`, `YYYYMMDD` or `today`."
        schema:
          type: string
        example: "2025-01-12"
      - name: reason
        in: query
        description: For the audit trail.
        required: false
        schema:
          type: string
        example: wrong badge
      responses:
        "200":
          headers:
            ETag:
              schema:
                type: string
              description: For `If-Match`.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DayRow"
              example:
                day: "2025-01-12"
                status: "off"
                late: false
                made_up: false
                rewards: []
                first_at: null
                last_at: null
                late_minutes: 0
                left_early: false
                shift: null
                leave: null
                second_leave: null
                punches: null
                minutes_paired: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - signing
      x-key: admin
  "/v1/activities/{activity}/users/{user}/days/{day}/notes":
    post:
      summary: Add a note on a user's day to the audit trail
      description: Nothing else changes, so a locked day can have one too.
      operationId: add_note
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "43"
      - name: day
        in: path
        required: true
        description: "`YYYY-MM-DD`, `YYYYMMDD` or `today`."
        schema:
          type: string
        example: "2025-01-14"
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/Note"
            example:
              reason: phoned twice
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DayRow"
              example:
                day: "2025-01-14"
                status: absent
                late: false
                made_up: false
                rewards: []
                first_at: null
                last_at: null
                late_minutes: 0
                left_early: false
                shift: night
                leave: null
                second_leave: null
                punches: []
                minutes_paired: 0
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - signing
      x-key: admin
  "/v1/activities/{activity}/users/{user}/freezes":
    post:
      summary: Give a user streak freezes, or take some back
      description: "If they would not all fit under `max_freezes`, none is added: 409 `freezes_full`."
      operationId: add_freezes
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "42"
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/FreezeOrder"
            example:
              id: order-1
              add: 1
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/FreezesHeld"
              example:
                freezes: 1
                is_new: true
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - rewards
      x-key: write
  "/v1/activities/{activity}/users/{user}/grants":
    get:
      summary: List the rewards that a user was granted
      operationId: list_grants
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "42"
      - name: from
        in: query
        description: The first day. By default, 29 days before `to`.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
      - name: to
        in: query
        description: The last day. By default, the user's today.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Grants"
              example:
                grants:
                - id: ed3c71c1a10f9d5edd9ca42233539233
                  name: welcome
                  day: "2025-01-14"
                  payload:
                    coins: 50
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - rewards
      x-key: read
  "/v1/activities/{activity}/users/{user}/leave":
    post:
      summary: Record leave on a user's scheduled days in a range
      description: |-
        It is kept as its range, and falls on whichever of those days are scheduled. It takes the place of the leave that the
        same halves had. It signs and unsigns no day, and holds off no upload.

        A write key can pause a streak: with no `kind`, from today on, and not for a member. That passes over the days which
        have leave or a correction.
      operationId: record_leave
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "43"
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/LeaveRequest"
            example:
              from: "2025-01-20"
              to: "2025-01-24"
              kind: annual
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/LeaveDays"
              example:
                days: 3
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - attendance
      x-key: write
    delete:
      summary: Withdraw a user's leave in a range
      operationId: withdraw_leave
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "43"
      - name: from
        in: query
        description: The first day.
        required: true
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-23"
      - name: to
        in: query
        description: The last day.
        required: true
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-24"
      - name: reason
        in: query
        description: For the audit trail.
        required: false
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/LeaveDays"
              example:
                days: 1
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - attendance
      x-key: admin
  "/v1/activities/{activity}/users/{user}/make-up":
    post:
      summary: Make up a missed day
      description: "Checked in this order: already signed (`first` is false, at no cost), future, window, first day, quota."
      operationId: make_up
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "42"
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/MakeUpRequest"
            example:
              day: "2025-01-14"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SignInResult"
              example:
                user: "42"
                day: "2025-01-14"
                first: true
                rank: 1
                late: false
                streak: 1
                rewards:
                - id: ed3c71c1a10f9d5edd9ca42233539233
                  name: welcome
                  is_new: true
                  payload:
                    coins: 50
                name: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - signing
      x-key: write
  "/v1/activities/{activity}/users/{user}/rank":
    get:
      summary: Read a user's place in a leaderboard
      operationId: get_user_rank
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "43"
      - name: by
        in: query
        description: >-
          The current streak, which is the default, or the days signed from `from` to
          `to`.
        required: false
        schema:
          type: string
          enum:
          - streak
          - days
        example: days
      - name: from
        in: query
        description: The first day. By default, 29 days before `to`.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-13"
      - name: to
        in: query
        description: The last day. By default, today.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
        example: "2025-01-15"
      - name: segment
        in: query
        description: Count only the users in this named bitmap.
        required: false
        schema:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
      - name: group
        in: query
        description: Count only each member's days in this group.
        required: false
        schema:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/UserRank"
              example:
                value: 1
                rank: 2
                of: 2
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - counting
      x-key: read
  "/v1/activities/{activity}/users/{user}/rewards":
    get:
      summary: Read how far a user is from each reward
      operationId: preview_rewards
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "42"
      - name: time_zone
        in: query
        description: The user's own zone, which decides their today.
        required: false
        schema:
          type: string
          description: An IANA time zone.
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RewardPreviews"
              example:
                rewards:
                - name: week
                  payload: null
                  progress: 2
                  next_at: 7
                  due_today: false
                - name: welcome
                  payload:
                    coins: 50
                  progress: 2
                  next_at: null
                  due_today: false
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - rewards
      x-key: read
  "/v1/activities/{activity}/users/{user}/sign-in":
    post:
      summary: Sign a user in for today
      description: It is safe to repeat, and the reply follows the sync to disk.
      operationId: sign_in
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: sign
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "42"
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/SignInRequest"
            example:
              day: today
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SignInResult"
              example:
                user: "42"
                day: "2025-01-15"
                first: true
                rank: 1
                late: false
                streak: 3
                rewards: []
                name: Ana
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - signing
      x-key: write
  "/v1/activities/{activity}/webhooks":
    get:
      summary: List the webhooks, with how far behind each is
      operationId: list_webhooks
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/WebhookList"
              example:
                webhooks:
                - id: "5f1c0a7be2d94c03"
                  url: http://127.0.0.1:3000/daybit
                  types:
                  - streak_lost
                  state: active
                  behind: 0
                  behind_since: null
                  last_error: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - rewards
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      x-key: admin
    post:
      summary: Have the feed's entries posted to a URL, from now on
      description: >-
        It needs `feed_days`. Messages follow the Standard Webhooks specification, and
        come at least once and in order.
      operationId: create_webhook
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/WebhookRequest"
            example:
              url: http://127.0.0.1:3000/daybit
              types:
              - streak_lost
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/WebhookWithSecret"
              example:
                id: "5f1c0a7be2d94c03"
                url: http://127.0.0.1:3000/daybit
                types:
                - streak_lost
                state: active
                behind: 0
                behind_since: null
                last_error: null
                secret: whsec_…
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - rewards
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      x-key: admin
  "/v1/activities/{activity}/webhooks/{webhook}":
    delete:
      summary: End a webhook
      operationId: delete_webhook
      parameters:
      - name: activity
        in: path
        required: true
        description: The activity's name. `sign` always exists.
        schema:
          type: string
        example: gym
      - name: webhook
        in: path
        required: true
        description: The webhook's id.
        schema:
          type: string
        example: "5f1c0a7be2d94c03"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Empty"
              example: {}
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - rewards
      x-key: admin
  /v1/backup:
    get:
      summary: Download a backup of everything in the workspace
      description: It is consistent while writes go on. `daybit restore` reads it.
      operationId: get_backup
      responses:
        "200":
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
                description: The bytes of a file.
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - data
      parameters: []
      x-key: admin
  /v1/bitmaps:
    get:
      summary: List the named bitmaps, by name (SCAN)
      operationId: list_bitmaps
      parameters:
      - name: prefix
        in: query
        description: Only names that start with this.
        required: false
        schema:
          type: string
      - name: limit
        in: query
        description: "The most entries to answer: 1,000 if left out, and 100,000 at most. 0 gives the count alone."
        required: false
        schema:
          type: integer
          minimum: 0
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/BitmapList"
              example:
                bitmaps:
                - name: regulars
                  exists: true
                  count: 1
                  expires_at: "2025-01-15T10:30:00Z"
                - name: vip
                  exists: true
                  count: 2
                  expires_at: "2025-01-16T09:30:00Z"
                next: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - bitmaps
      x-key: read
  "/v1/bitmaps/{bitmap}":
    get:
      summary: Read a bitmap's count and expiry (BITCOUNT, TTL)
      description: >-
        With `from` or `to`, only numeric ids in that range count. A missing or expired
        bitmap is empty.
      operationId: get_bitmap
      parameters:
      - name: bitmap
        in: path
        required: true
        description: The bitmap's name.
        schema:
          type: string
        example: vip
      - name: from
        in: query
        description: The first bit offset, 0 if left out.
        required: false
        schema:
          type: integer
          format: int64
          minimum: 0
      - name: to
        in: query
        description: The last bit offset, 2^32-1 if left out.
        required: false
        schema:
          type: integer
          format: int64
          minimum: 0
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Bitmap"
              example:
                name: vip
                exists: true
                count: 2
                expires_at: "2025-01-16T09:30:00Z"
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - bitmaps
      x-key: read
    put:
      summary: Store a set expression as a bitmap (BITOP)
      description: It replaces both the contents and the expiry.
      operationId: store_bitmap
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/BitmapContents"
            example:
              set:
                streak:
                  activity: sign
                  at_least: 3
              ttl_seconds: 3600
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Bitmap"
              example:
                name: regulars
                exists: true
                count: 1
                expires_at: "2025-01-15T10:30:00Z"
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - bitmaps
      parameters:
      - name: bitmap
        in: path
        required: true
        description: The bitmap's name.
        schema:
          type: string
        example: regulars
      x-key: write
    delete:
      summary: Delete a bitmap (DEL)
      operationId: delete_bitmap
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Existed"
              example:
                existed: true
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - bitmaps
      parameters:
      - name: bitmap
        in: path
        required: true
        description: The bitmap's name.
        schema:
          type: string
        example: beta
      x-key: write
    patch:
      summary: Set or clear a bitmap's expiry (EXPIRE, PERSIST)
      operationId: set_bitmap_expiry
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/BitmapExpiry"
            example:
              ttl_seconds: 86400
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Bitmap"
              example:
                name: vip
                exists: true
                count: 2
                expires_at: "2025-01-16T09:30:00Z"
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - bitmaps
      parameters:
      - name: bitmap
        in: path
        required: true
        description: The bitmap's name.
        schema:
          type: string
        example: vip
      x-key: write
  "/v1/bitmaps/{bitmap}/fields":
    post:
      summary: Read and write integers packed into a bitmap, as one step (BITFIELD)
      operationId: run_bit_fields
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/FieldOperations"
            example:
              operations:
              - op: incrby
                type: u4
                offset: 168
                value: 20
                overflow: sat
              - op: get
                type: u4
                offset: 168
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/FieldResults"
              example:
                results:
                - 15
                - 15
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - bitmaps
      parameters:
      - name: bitmap
        in: path
        required: true
        description: The bitmap's name.
        schema:
          type: string
        example: levels
      x-key: write
  "/v1/bitmaps/{bitmap}/position":
    get:
      summary: Find the first 0 or 1 (BITPOS)
      operationId: find_bit
      parameters:
      - name: bitmap
        in: path
        required: true
        description: The bitmap's name.
        schema:
          type: string
        example: vip
      - name: bit
        in: query
        description: "0 or 1."
        required: true
        schema:
          type: integer
          format: int32
          maximum: 1
          minimum: 0
        example: 1
      - name: from
        in: query
        description: The first bit offset, 0 if left out.
        required: false
        schema:
          type: integer
          format: int64
          minimum: 0
      - name: to
        in: query
        description: The last bit offset, 2^32-1 if left out.
        required: false
        schema:
          type: integer
          format: int64
          minimum: 0
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/BitPosition"
              example:
                position: 42
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - bitmaps
      x-key: read
  "/v1/bitmaps/{bitmap}/raw":
    get:
      summary: Download a named bitmap
      description: >-
        A Redis string ends at its last 1. 422 `not_numeric` if the bitmap holds an id
        that is not a number below 2^32.
      operationId: get_bitmap_raw
      parameters:
      - name: bitmap
        in: path
        required: true
        description: The bitmap's name.
        schema:
          type: string
        example: beta
      - name: format
        in: query
        required: false
        schema:
          type: string
          description: "`redis` is the string that Redis's `GET` returns, and `roaring` the portable format of the Roaring libraries."
          enum:
          - redis
          - roaring
        example: redis
      responses:
        "200":
          content:
            application/octet-stream:
              schema:
                type: string
                format: binary
                description: The bytes of a file.
              example: p
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - data
      x-key: read
    put:
      summary: Add a whole set of numeric ids to a named bitmap
      operationId: add_bitmap_raw
      parameters:
      - name: bitmap
        in: path
        required: true
        description: The bitmap's name.
        schema:
          type: string
        example: beta
      - name: format
        in: query
        required: false
        schema:
          type: string
          description: "`redis` is the string that Redis's `GET` returns, and `roaring` the portable format of the Roaring libraries."
          enum:
          - redis
          - roaring
        example: redis
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The bytes of a file.
            example: p
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Count"
              example:
                count: 3
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - data
      x-key: write
  "/v1/bitmaps/{bitmap}/users":
    get:
      summary: List a bitmap's users
      operationId: list_bitmap_users
      parameters:
      - name: bitmap
        in: path
        required: true
        description: The bitmap's name.
        schema:
          type: string
        example: vip
      - name: limit
        in: query
        description: "The most entries to answer: 1,000 if left out, and 100,000 at most. 0 gives the count alone."
        required: false
        schema:
          type: integer
          minimum: 0
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/UserList"
              example:
                count: 2
                users:
                - "42"
                - ana@example.com
                next: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - bitmaps
      x-key: read
    post:
      summary: Add and remove many users, all or nothing
      operationId: change_bitmap_users
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/BitChanges"
            example:
              add:
              - "43"
              - ana@example.com
              remove:
              - "7"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/BitsChanged"
              example:
                added: 2
                removed: 0
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - bitmaps
      parameters:
      - name: bitmap
        in: path
        required: true
        description: The bitmap's name.
        schema:
          type: string
        example: vip
      x-key: write
  "/v1/bitmaps/{bitmap}/users/{user}":
    get:
      summary: Say whether a bitmap holds a user (GETBIT)
      operationId: get_bit
      parameters:
      - name: bitmap
        in: path
        required: true
        description: The bitmap's name.
        schema:
          type: string
        example: vip
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "42"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Bit"
              example:
                value: true
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - bitmaps
      x-key: read
    put:
      summary: Add a user to a bitmap (SETBIT 1)
      operationId: set_bit
      parameters:
      - name: bitmap
        in: path
        required: true
        description: The bitmap's name.
        schema:
          type: string
        example: vip
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "42"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PreviousBit"
              example:
                previous: false
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - bitmaps
      x-key: write
    delete:
      summary: Remove a user from a bitmap (SETBIT 0)
      operationId: clear_bit
      parameters:
      - name: bitmap
        in: path
        required: true
        description: The bitmap's name.
        schema:
          type: string
        example: vip
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "43"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PreviousBit"
              example:
                previous: true
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - bitmaps
      x-key: write
  /v1/erasures:
    post:
      summary: Erase many users at once
      description: |-
        It erases all of them or none, while sign-ins go on, and is safe to repeat. That takes a copy of whatever holds them.
        With no memory for one it is 507 `memory_full`: send fewer.
      operationId: erase_users
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ErasureRequest"
            example:
              users:
              - "42"
              - bo@example.com
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Empty"
              example: {}
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - data
      parameters: []
      x-key: admin
  /v1/keys:
    get:
      summary: List the stored keys
      operationId: list_keys
      parameters:
      - name: limit
        in: query
        description: "The most entries to answer: 1,000 if left out, and 100,000 at most. 0 gives the count alone."
        required: false
        schema:
          type: integer
          minimum: 0
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      - name: q
        in: query
        description: >-
          Only the keys that have each of these words in their name, their group, or
          their user's id or name.
        required: false
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/KeyList"
              example:
                keys:
                - id: "01946949e1c04e21"
                  name: Main door
                  role: punch
                  activities:
                  - gym
                  bitmap_prefix: null
                  group: null
                  user: null
                  allow_from:
                  - "192.168.1.0/24"
                  expires_at: null
                next: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - doors
      x-key: admin
    post:
      summary: Make a key
      description: "409 `no_admin_key` unless the service was started with an admin key. Only that makes a `metrics` key of `default`."
      operationId: create_key
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/KeyRequest"
            example:
              name: Main door
              role: punch
              activities:
              - gym
              allow_from:
              - "192.168.1.0/24"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/NewKey"
              example:
                id: "01946949e1c04e21"
                name: Main door
                role: punch
                activities:
                - gym
                bitmap_prefix: null
                group: null
                user: null
                allow_from:
                - "192.168.1.0/24"
                expires_at: null
                secret: dbk_…
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - doors
      parameters: []
      x-key: admin
  "/v1/keys/{id}":
    delete:
      summary: Delete a key
      description: From the reply on, every replica refuses it, on open Redis connections too.
      operationId: delete_key
      parameters:
      - name: id
        in: path
        required: true
        description: The key's id.
        schema:
          type: string
        example: "01946949e1c04e21"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Empty"
              example: {}
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - doors
      x-key: admin
  /v1/query:
    post:
      summary: List the users in a set expression
      description: >-
        Days, streaks, rosters and named bitmaps combine with `and`, `or`, `xor` and
        `minus`.
      operationId: query_users
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/UserQuery"
            example:
              set:
                minus:
                - roster:
                    activity: sign
                    day: today
                - or:
                  - days:
                      activity: sign
                      from: today
                      to: today
                  - days:
                      activity: sign
                      from: today
                      to: today
                      mark: excused
              limit: 100
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/UserList"
              example:
                count: 1
                users:
                - "43"
                next: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - counting
      parameters: []
      x-key: read
  /v1/service:
    get:
      summary: Read the version, the time, and what the caller's key may do
      operationId: get_service
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ServiceInfo"
              example:
                version: "0.3.0"
                scope: admin
                now: "2025-01-15T09:30:00Z"
                restrictions:
                  activities: null
                  bitmap_prefix: null
                  group: null
                  user: null
                  allow_from: null
                operations:
                - list_activities
                - get_activity
                - put_activity
                - delete_activity
                - sign_in
                - sign_in_many
                - make_up
                - get_user
                - get_summaries
                - get_user_calendar
                - get_user_day
                - correct_user_day
                - clear_user_day
                - add_note
                - add_sign_ins
                - list_audit_entries
                - undo_change
                - preview_rewards
                - list_grants
                - record_earned
                - add_freezes
                - set_profiles
                - read_feed
                - create_webhook
                - list_webhooks
                - delete_webhook
                - save_members
                - get_member
                - put_member
                - delete_member
                - list_members
                - list_groups
                - set_day_shift
                - reset_day_shift
                - record_leave
                - withdraw_leave
                - get_sheet
                - get_sheet_csv
                - get_sheet_xlsx
                - list_exceptions
                - get_stats
                - verify_rollups
                - get_day_counts
                - get_trend
                - get_retention
                - get_frequency
                - get_leaderboard
                - get_user_rank
                - list_users
                - query_users
                - list_bitmaps
                - get_bitmap
                - find_bit
                - store_bitmap
                - set_bitmap_expiry
                - delete_bitmap
                - get_bit
                - set_bit
                - clear_bit
                - list_bitmap_users
                - change_bitmap_users
                - run_bit_fields
                - get_day_raw
                - add_day_raw
                - get_bitmap_raw
                - add_bitmap_raw
                - import_sign_ins
                - import_roster
                - import_holidays
                - export_sign_ins
                - get_backup
                - get_user_data
                - merge_user
                - erase_user
                - erase_users
                - create_key
                - list_keys
                - delete_key
                - put_token_issuer
                - list_token_issuers
                - delete_token_issuer
                - put_terminal
                - get_terminal
                - list_terminals
                - list_rejected_lines
                - delete_terminal
                - classic_sign
                - classic_is_sign
                - classic_today_count
                - classic_user_year_sign
                - classic_sign_all_week
                - classic_sign_in_week
                - classic_sign_all_month
                - classic_init
                - check_alive
                - check_ready
                - get_service
                - set_test_clock
                - get_metrics
                - put_workspace
                - list_workspaces
                - move_workspace
                - delete_workspace
                workspace: default
                last_backup_at: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - operations
      parameters: []
      x-key: read
  /v1/terminals:
    get:
      summary: List the terminals, by serial
      operationId: list_terminals
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TerminalList"
              example:
                terminals:
                - serial: CKJG201960001
                  activity: gym
                  allow_from:
                  - "192.168.1.20"
                  name: Gate
                  time_zone: null
                  since: "2025-01-01"
                  last_seen: null
                  punches: 0
                  rejected: 0
                  problem: null
                  problem_cause: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - doors
      parameters: []
      x-key: admin
  "/v1/terminals/{serial}":
    get:
      summary: Read a terminal
      operationId: get_terminal
      responses:
        "200":
          headers:
            ETag:
              schema:
                type: string
              description: For `If-Match`. It covers the set-up, and not the counters.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Terminal"
              example:
                serial: CKJG201960001
                activity: gym
                allow_from:
                - "192.168.1.20"
                name: Gate
                time_zone: null
                since: "2025-01-01"
                last_seen: null
                punches: 0
                rejected: 0
                problem: null
                problem_cause: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - doors
      parameters:
      - name: serial
        in: path
        required: true
        description: The terminal's serial number.
        schema:
          type: string
        example: CKJG201960001
      x-key: admin
    put:
      summary: Add a punch terminal, or change it
      description: |-
        A terminal cannot send a key, so it is known by its serial and its address alone. The serial also selects its
        workspace, so outside `default` only an admin key of the flags adds one.
      operationId: put_terminal
      parameters:
      - name: serial
        in: path
        required: true
        description: The terminal's serial number.
        schema:
          type: string
        example: CKJG201960001
      - name: If-Match
        in: header
        description: >-
          The `ETag` of an earlier reply. 412 `precondition_failed` if there has been a
          change since.
        required: false
        schema:
          type: string
      - name: If-None-Match
        in: header
        description: With `*`, 412 `precondition_failed` if it exists already.
        required: false
        schema:
          type: string
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/TerminalUpdate"
            example:
              activity: gym
              allow_from:
              - "192.168.1.20"
              name: Gate
              since: "2025-01-01"
        required: true
      responses:
        "200":
          headers:
            ETag:
              schema:
                type: string
              description: For `If-Match`. It covers the set-up, and not the counters.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Terminal"
              example:
                serial: CKJG201960001
                activity: gym
                allow_from:
                - "192.168.1.20"
                name: Gate
                time_zone: null
                since: "2025-01-01"
                last_seen: null
                punches: 0
                rejected: 0
                problem: null
                problem_cause: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - doors
      x-key: admin
    delete:
      summary: Delete a terminal
      description: The punches that it has sent stay.
      operationId: delete_terminal
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Empty"
              example: {}
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - doors
      parameters:
      - name: serial
        in: path
        required: true
        description: The terminal's serial number.
        schema:
          type: string
        example: CKJG201960001
      x-key: admin
  "/v1/terminals/{serial}/rejected":
    get:
      summary: List the lines of a terminal's log that could not count
      description: Each is kept for 90 days.
      operationId: list_rejected_lines
      parameters:
      - name: serial
        in: path
        required: true
        description: The terminal's serial number.
        schema:
          type: string
        example: CKJG201960001
      - name: limit
        in: query
        description: "The most entries to answer: 1,000 if left out, and 100,000 at most. 0 gives the count alone."
        required: false
        schema:
          type: integer
          minimum: 0
      - name: after
        in: query
        description: The `next` of the page before.
        required: false
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RejectedLines"
              example:
                count: 0
                lines: []
                next: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - doors
      x-key: admin
  /v1/test-clock:
    put:
      summary: Move the test clock, forward or back
      description: >-
        It exists only with `--test-clock`, and each replica has its own. The daily job
        has run when this returns.
      operationId: set_test_clock
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/TestClock"
            example:
              now: "2025-01-16T09:00:00Z"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Empty"
              example: {}
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - operations
      parameters: []
      x-key: admin
  /v1/token-issuers:
    get:
      summary: List the token issuers, by name
      operationId: list_token_issuers
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TokenIssuerList"
              example:
                issuers:
                - name: login
                  issuer: https://login.example.com
                  audience: gym-app
                  activities:
                  - gym
                  user_claim: sub
                  jwks_url: null
                  last_error: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - doors
      parameters: []
      x-key: admin
  "/v1/token-issuers/{issuer}":
    put:
      summary: Let an issuer's tokens stand for its users
      description: >-
        A JWT of that issuer is then a bearer key. It may do what a `punch` key with
        that `user` may, and give `time_zone`.
      operationId: put_token_issuer
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/TokenIssuerRequest"
            example:
              issuer: https://login.example.com
              audience: gym-app
              activities:
              - gym
              secret: put 32 or more random bytes in here
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/TokenIssuer"
              example:
                name: login
                issuer: https://login.example.com
                audience: gym-app
                activities:
                - gym
                user_claim: sub
                jwks_url: null
                last_error: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - doors
      parameters:
      - name: issuer
        in: path
        required: true
        description: The token issuer's name.
        schema:
          type: string
        example: login
      x-key: admin
    delete:
      summary: Delete a token issuer
      description: Its tokens are refused from then on, by every replica.
      operationId: delete_token_issuer
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Empty"
              example: {}
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - doors
      parameters:
      - name: issuer
        in: path
        required: true
        description: The token issuer's name.
        schema:
          type: string
        example: login
      x-key: admin
  "/v1/users/{user}":
    get:
      summary: Get everything that is held about a user
      description: |-
        It is what erasing them would take, with the entries of the ids that were merged into them. The lists are empty for
        an unknown id. It reads each feed through, so it can take as long as a report.
      operationId: get_user_data
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/UserData"
              example:
                user: "1"
                merged_ids: []
                activities:
                - activity: sign
                  summary:
                    user: "1"
                    today: "2025-01-15"
                    signed_today: false
                    streak: 0
                    longest_streak: 1
                    total_days: 1
                    month_days: 1
                    year_days: 1
                    first_day: "2025-01-10"
                    last_day: "2025-01-10"
                    make_ups_left: 0
                    time_zone: null
                    streak_expires_at: null
                    freezes: null
                    week_streak: null
                    week_starts: mon
                    is_member: false
                  member: null
                  days:
                  - day: "2025-01-10"
                    status: signed
                    late: false
                    made_up: false
                    rewards: []
                    first_at: null
                    last_at: null
                    late_minutes: 0
                    left_early: false
                    shift: null
                    leave: null
                    second_leave: null
                    punches: null
                    minutes_paired: null
                  exceptions: []
                  grants: []
                  orders: []
                  audit: []
                  feed: []
                bitmaps: []
                keys: []
                sent_lines: []
                rejected_lines: []
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - data
      parameters:
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "1"
      x-key: admin
    delete:
      summary: Erase a user from every activity, bitmap, roster and audit entry
      operationId: erase_user
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Empty"
              example: {}
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - data
      parameters:
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: ana@example.com
      x-key: admin
  "/v1/users/{user}/merge":
    post:
      summary: Merge another user into this one, in every activity and bitmap
      description: |-
        Days, punches and orders are united, freezes are added, and the grants of both stay with their ids. The account's zone
        and membership win. It grants nothing, and is safe to repeat. 409 `period_locked` if a locked day would change.
      operationId: merge_user
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/MergeRequest"
            example:
              from: "43"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/UsersMerged"
              example:
                activities: 2
                bitmaps: 0
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - data
      parameters:
      - name: user
        in: path
        required: true
        description: The user's id.
        schema:
          type: string
        example: "42"
      x-key: admin
  /v1/workspaces:
    get:
      summary: List the workspaces
      operationId: list_workspaces
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/WorkspaceList"
              example:
                workspaces:
                - name: default
                  database: main
                  place: null
                  max_memory_bytes: 4294967296
                  memory_bytes: 9216
                  size_bytes: 462848
                - name: chess
                  database: main
                  place: daybit_chess_5b1f0c7e93a2
                  max_memory_bytes: 536870912
                  memory_bytes: null
                  size_bytes: 118784
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - workspaces
      parameters: []
      x-key: admin
  "/v1/workspaces/{workspace}":
    put:
      summary: Make a workspace, or change it
      description: These routes need an admin key of the flags.
      operationId: put_workspace
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/WorkspaceUpdate"
            example:
              max_memory: "512MiB"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Workspace"
              example:
                name: chess
                database: main
                place: daybit_chess_5b1f0c7e93a2
                max_memory_bytes: 536870912
                memory_bytes: null
                size_bytes: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - workspaces
      parameters:
      - name: workspace
        in: path
        required: true
        description: The workspace's name.
        schema:
          type: string
        example: chess
      x-key: admin
    delete:
      summary: Delete a workspace, with all its data and keys
      description: That cannot be undone. `default` stays.
      operationId: delete_workspace
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Empty"
              example: {}
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - workspaces
      parameters:
      - name: workspace
        in: path
        required: true
        description: The workspace's name.
        schema:
          type: string
        example: chess
      x-key: admin
  "/v1/workspaces/{workspace}/move":
    post:
      summary: Move a workspace to another database
      description: >-
        Its writes get 503 while it is copied, and reads go on. Keys and feed cursors
        stay valid. It is safe to repeat.
      operationId: move_workspace
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/WorkspaceMove"
            example:
              database: main
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Workspace"
              example:
                name: chess
                database: main
                place: daybit_chess_5b1f0c7e93a2
                max_memory_bytes: 536870912
                memory_bytes: 640
                size_bytes: null
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - workspaces
      parameters:
      - name: workspace
        in: path
        required: true
        description: The workspace's name.
        schema:
          type: string
        example: chess
      x-key: admin
components:
  schemas:
    Activity:
      type: object
      properties:
        name:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
          examples:
          - sign
        time_zone:
          type: string
          description: An IANA time zone.
          examples:
          - Asia/Shanghai
        day_starts_at:
          type: string
          description: Before this time on the wall clock, it is still the day before.
          examples:
          - "09:00"
        late_after:
          type:
          - string
          - "null"
          description: A first punch after this time is late.
          examples:
          - "09:00"
        workdays:
          type: array
          items:
            $ref: "#/components/schemas/Weekday"
        holidays:
          type: array
          items:
            type: string
            description: A day, as `YYYY-MM-DD`.
            examples:
            - "2025-01-15"
        extra_workdays:
          type: array
          items:
            type: string
            description: A day, as `YYYY-MM-DD`.
            examples:
            - "2025-01-15"
        holiday_lists:
          type: array
          items:
            $ref: "#/components/schemas/HolidayList"
          description: >-
            For the members whose `holiday_list` names one, in place of `holidays` and
            `extra_workdays`.
        make_up:
          $ref: "#/components/schemas/MakeUpRule"
        keep_days:
          type:
          - integer
          - "null"
          format: int32
          description: The daily job drops all but this many days, today included.
          minimum: 0
        rewards:
          type: array
          items:
            $ref: "#/components/schemas/Reward"
        redis_views:
          type: array
          items:
            $ref: "#/components/schemas/RedisView"
        remember_zones:
          type: boolean
          description: The `time_zone` of a sign-in or make-up becomes the user's own.
        offline_hours:
          type: integer
          format: int32
          description: >-
            How far back a `punch` key, such as a user's own, may date a sign-in with `at`,
            up to 72. A dishonest one can then sign any day of that time.
          minimum: 0
        max_freezes:
          type: integer
          format: int32
          description: How many streak freezes a user can hold. 0 turns them off.
          minimum: 0
        days_per_week:
          type:
          - integer
          - "null"
          format: int32
          description: The signed days that a week needs, for weekly streaks.
          minimum: 0
        week_starts:
          $ref: "#/components/schemas/Weekday"
          description: For weekly streaks and weekly reports.
        feed_days:
          type: integer
          format: int32
          description: How long the feed is kept. 0 keeps none.
          minimum: 0
        keep_times:
          type: boolean
          description: >-
            Keep every punch, and derive each day from them. The first hours, shifts or
            terminal turn it on.
        early_before:
          type:
          - string
          - "null"
          description: A last punch before this time left early.
          examples:
          - "09:00"
        shifts:
          type: array
          items:
            $ref: "#/components/schemas/Shift"
        leave_kinds:
          type: array
          items:
            type: string
            description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
            examples:
            - night
        earlier_workdays:
          type: array
          items:
            $ref: "#/components/schemas/EarlierWorkdays"
          description: The work weeks that held before `workdays`, from the oldest on.
        locked_through:
          type:
          - string
          - "null"
          description: >-
            The last day that has gone to payroll. The sheet's figures up to it cannot
            change.
          examples:
          - "2025-01-15"
        members_only:
          type: boolean
          description: Only members can sign in or make up.
        earlier_rules:
          type: array
          items:
            $ref: "#/components/schemas/EarlierRules"
          description: The zone, the hours and `members_only` as they were before, from the oldest on.
        preview:
          $ref: "#/components/schemas/SettingsPreview"
      required:
      - name
      - time_zone
      - day_starts_at
      - late_after
      - workdays
      - holidays
      - extra_workdays
      - holiday_lists
      - make_up
      - keep_days
      - rewards
      - redis_views
      - remember_zones
      - offline_hours
      - max_freezes
      - days_per_week
      - week_starts
      - feed_days
      - keep_times
      - early_before
      - shifts
      - leave_kinds
      - earlier_workdays
      - locked_through
      - members_only
      - earlier_rules
    ActivityList:
      type: object
      required:
      - activities
      properties:
        activities:
          type: array
          items:
            $ref: "#/components/schemas/Activity"
    ActivityUpdate:
      type: object
      description: |-
        A field that is left out is kept. Null clears `late_after`, `early_before`, `keep_days`, `days_per_week` and
        `locked_through`, and keeps any other field.
      properties:
        name:
          type:
          - string
          - "null"
          description: >-
            If given, it must be the name in the path, so that what `GET` answers can be
            sent back.
          examples:
          - sign
        time_zone:
          type:
          - string
          - "null"
          description: An IANA time zone.
          examples:
          - Asia/Shanghai
        day_starts_at:
          type:
          - string
          - "null"
          description: A time on the wall clock, as `HH:MM` or `HH:MM:SS`.
          examples:
          - "09:00"
        late_after:
          type:
          - string
          - "null"
          description: A time on the wall clock, as `HH:MM` or `HH:MM:SS`.
          examples:
          - "09:00"
        workdays:
          type:
          - array
          - "null"
          items:
            $ref: "#/components/schemas/Weekday"
        holidays:
          type:
          - array
          - "null"
          items:
            type: string
            description: A day, as `YYYY-MM-DD`.
            examples:
            - "2025-01-15"
        extra_workdays:
          type:
          - array
          - "null"
          items:
            type: string
            description: A day, as `YYYY-MM-DD`.
            examples:
            - "2025-01-15"
        holiday_lists:
          type:
          - array
          - "null"
          items:
            $ref: "#/components/schemas/HolidayListUpdate"
          description: Replaces all lists. One that is in use cannot be left out.
        make_up:
          oneOf:
          - $ref: "#/components/schemas/MakeUpUpdate"
          - type: "null"
        keep_days:
          type:
          - integer
          - "null"
          format: int32
          minimum: 0
        rewards:
          type:
          - array
          - "null"
          items:
            $ref: "#/components/schemas/RewardUpdate"
          description: Replaces all rewards.
        redis_views:
          type:
          - array
          - "null"
          items:
            $ref: "#/components/schemas/RedisViewUpdate"
          description: Replaces all views.
        remember_zones:
          type:
          - boolean
          - "null"
        offline_hours:
          type:
          - integer
          - "null"
          format: int32
          minimum: 0
        max_freezes:
          type:
          - integer
          - "null"
          format: int32
          minimum: 0
        days_per_week:
          type:
          - integer
          - "null"
          format: int32
          minimum: 0
        week_starts:
          oneOf:
          - $ref: "#/components/schemas/Weekday"
          - type: "null"
        feed_days:
          type:
          - integer
          - "null"
          format: int32
          minimum: 0
        keep_times:
          type:
          - boolean
          - "null"
        early_before:
          type:
          - string
          - "null"
          description: A time on the wall clock, as `HH:MM` or `HH:MM:SS`.
          examples:
          - "09:00"
        shifts:
          type:
          - array
          - "null"
          items:
            $ref: "#/components/schemas/ShiftUpdate"
          description: Replaces all shifts. One that is in use cannot be left out.
        leave_kinds:
          type:
          - array
          - "null"
          items:
            type: string
            description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
            examples:
            - night
        earlier_workdays:
          type:
          - array
          - "null"
          items:
            $ref: "#/components/schemas/EarlierWorkdaysUpdate"
          description: Replaces all earlier weeks.
        locked_through:
          type:
          - string
          - "null"
          description: >-
            It must lie before today. Moving it back opens days again, and needs `If-Match`
            or a body with no other setting.
          examples:
          - "2025-01-15"
        members_only:
          type:
          - boolean
          - "null"
        earlier_rules:
          type:
          - array
          - "null"
          items:
            $ref: "#/components/schemas/EarlierRules"
          description: >-
            It changes nothing, and is here so that what `GET` answers can be sent back.
            Change these rules with `effective`.
      additionalProperties: false
    ApiKey:
      type: object
      description: A restriction that the key does not have is null.
      required:
      - id
      - name
      - role
      - activities
      - bitmap_prefix
      - group
      - user
      - allow_from
      - expires_at
      properties:
        id:
          type: string
          description: A key's id, which is no secret.
          examples:
          - "0194694fa1c04e21"
        name:
          type: string
        role:
          type: string
          description: "`read`, `write`, `admin`, `punch`, `manage`, `backup` or `metrics`. Later releases may add others."
          example: punch
        activities:
          type:
          - array
          - "null"
          items:
            type: string
            description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
            examples:
            - sign
        bitmap_prefix:
          type:
          - string
          - "null"
        group:
          type:
          - string
          - "null"
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
          examples:
          - night
        user:
          type:
          - string
          - "null"
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        allow_from:
          type:
          - array
          - "null"
          items:
            type: string
            description: An IP address, or a CIDR range.
            examples:
            - "192.168.1.0/24"
        expires_at:
          type:
          - string
          - "null"
          format: date-time
    AtRiskSet:
      type: object
      description: >-
        Users whose streak ends within this many hours unless they sign in, each by
        their own day. Freezes are not counted.
      required:
      - activity
      - within_hours
      properties:
        activity:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
          examples:
          - sign
        within_hours:
          type: integer
          format: int32
          minimum: 0
        at_least:
          type:
          - integer
          - "null"
          format: int32
          description: "The shortest streak that counts: 1 if left out."
          minimum: 0
      additionalProperties: false
    AuditEntry:
      type: object
      required:
      - id
      - undoable
      - at
      - action
      - user
      - day
      - reason
      - actor
      - before
      - after
      - undone
      - effective
      properties:
        id:
          type: string
          description: Undo the change by this.
          example: "412"
        undoable:
          type: boolean
          description: It is of a kind that can be undone, not too old, and not undone yet.
        at:
          type: string
          format: date-time
          example: "2025-01-15T09:30:00Z"
        action:
          type: string
          description: |-
            `make_up`, `sign`, `excuse`, `clear`, `import`, `settings`, `earned`, `leave`, `note`, `roster`, `undo`, `merge`, or `drop`, whose
            `day` is the last that `keep_days` dropped. Later releases may add others.
          example: excuse
        user:
          type:
          - string
          - "null"
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        day:
          type:
          - string
          - "null"
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        reason:
          type:
          - string
          - "null"
          example: doctor's note
        actor:
          type:
          - string
          - "null"
          description: >-
            The name of the key, or the serial of the terminal. Null for a key from the
            flags, and for daybit itself.
        before:
          type:
          - object
          - "null"
          description: >-
            The fields of the day, the member or the settings as they were, or the leave in
            a range. Null if there were none.
        after:
          type:
          - object
          - "null"
          description: The same afterwards. For a change of many users, only counts.
        undone:
          type: boolean
          description: A later entry has undone it.
        effective:
          type:
          - string
          - "null"
          description: The day that a change of members or of the settings gave as `effective`.
          examples:
          - "2025-01-15"
    AuditTrail:
      type: object
      required:
      - entries
      - next
      properties:
        entries:
          type: array
          items:
            $ref: "#/components/schemas/AuditEntry"
        next:
          type:
          - string
          - "null"
    AverageRetention:
      type: object
      description: One period after the start, over the cohorts for which that period is complete.
      required:
      - users
      - retained
      properties:
        users:
          type: integer
          format: int64
          minimum: 0
        retained:
          type: integer
          format: int64
          minimum: 0
    BadRow:
      type: object
      properties:
        cause:
          type: string
          description: A stable name for this one message. Later releases may add others.
          example: unknown_zone
        field:
          type:
          - string
          - "null"
          description: >-
            The parameter, or the place in the body, such as `rewards[1].reaches`. For a
            file, a parameter that may fix it.
          example: time_zone
        params:
          type: object
          description: >-
            The values that the message speaks of, as they were sent. A text is cut after
            256 characters.
          additionalProperties: {}
          propertyNames:
            type: string
          example:
            value: Mars/Base
        detail:
          type: string
          description: The message in English, for people. Its wording may change.
          example: "time_zone: `Mars/Base` is not a time zone: use an IANA name such as Asia/Shanghai or UTC"
        line:
          type: integer
          format: int64
          description: From 1, as an editor or a spreadsheet counts.
          minimum: 0
      required:
      - cause
      - field
      - params
      - detail
      - line
    Bit:
      type: object
      required:
      - value
      properties:
        value:
          type: boolean
    BitChanges:
      type: object
      properties:
        add:
          type:
          - array
          - "null"
          items:
            type: string
            description: "A user id: 1 to 128 bytes, compared exactly."
            examples:
            - "42"
        remove:
          type:
          - array
          - "null"
          items:
            type: string
            description: "A user id: 1 to 128 bytes, compared exactly."
            examples:
            - "42"
      additionalProperties: false
    BitPosition:
      type: object
      properties:
        position:
          type:
          - integer
          - "null"
          format: int64
          minimum: 0
      required:
      - position
    Bitmap:
      type: object
      required:
      - name
      - exists
      - count
      - expires_at
      properties:
        name:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
          examples:
          - sign
        exists:
          type: boolean
        count:
          type: integer
          format: int64
          minimum: 0
        expires_at:
          type:
          - string
          - "null"
          format: date-time
    BitmapContents:
      type: object
      required:
      - set
      properties:
        set:
          $ref: "#/components/schemas/UserSet"
        ttl_seconds:
          type:
          - integer
          - "null"
          format: int64
          description: If left out, the bitmap does not expire.
          minimum: 0
      additionalProperties: false
    BitmapExpiry:
      type: object
      required:
      - ttl_seconds
      properties:
        ttl_seconds:
          type:
          - integer
          - "null"
          format: int64
          description: Null makes the bitmap stay.
          minimum: 0
      additionalProperties: false
    BitmapList:
      type: object
      required:
      - bitmaps
      - next
      properties:
        bitmaps:
          type: array
          items:
            $ref: "#/components/schemas/Bitmap"
        next:
          type:
          - string
          - "null"
    BitsChanged:
      type: object
      description: The users whose bit changed.
      required:
      - added
      - removed
      properties:
        added:
          type: integer
          minimum: 0
        removed:
          type: integer
          minimum: 0
    BulkSignIn:
      type: object
      description: A user, and either a day or the instant of a punch.
      required:
      - user
      properties:
        user:
          type: string
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        day:
          type:
          - string
          - "null"
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
          examples:
          - "2025-01-15"
        at:
          type:
          - string
          - "null"
          format: date-time
      additionalProperties: false
    BulkSignIns:
      type: object
      required:
      - sign_ins
      properties:
        sign_ins:
          type: array
          items:
            $ref: "#/components/schemas/BulkSignIn"
      additionalProperties: false
    Calendar:
      type: object
      required:
      - user
      - count
      - days
      properties:
        user:
          type: string
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        count:
          type: integer
          format: int32
          description: How many of the days are signed.
          minimum: 0
        days:
          type: array
          items:
            $ref: "#/components/schemas/DayRow"
    CalendarDayKind:
      type: string
      description: "What a day of a calendar becomes: one of `holidays`, one of `extra_workdays`, or nothing."
      enum:
      - holiday
      - workday
      - skipped
    ChangedDay:
      type: object
      required:
      - day
      - sign_ins
      properties:
        day:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        sign_ins:
          type: integer
          format: int64
          minimum: 0
    Cohort:
      type: object
      required:
      - start
      - size
      - retained
      properties:
        start:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        size:
          type: integer
          format: int64
          minimum: 0
        retained:
          type: array
          items:
            type: integer
            format: int64
            minimum: 0
          description: Entry k is how many of them were active k periods later.
    ColumnUse:
      type: object
      required:
      - name
      - used_as
      properties:
        name:
          type: string
          description: Its header text, or else its number from 1.
          example: Employee ID
        used_as:
          type:
          - string
          - "null"
          description: |-
            `user`, `date`, `time_of_day`, `status`, `late`, `made_up`, `first_at` or `last_at`; `last_day` of leave; `day` in a grid; `name`,
            `joined`, `left`, `group`, `badge`, `cycle` or `cycle_from` in a roster. Null if it was passed over.
          example: user
    CorrectedStatus:
      type: string
      enum:
      - signed
      - excused
    Count:
      type: object
      required:
      - count
      properties:
        count:
          type: integer
          format: int64
          description: The users in the set afterwards.
          minimum: 0
    DatedGrant:
      type: object
      required:
      - id
      - name
      - day
      - payload
      properties:
        id:
          type: string
          example: "5f0c1e0b7a3d4c6e9b8a7f6e5d4c3b2a"
        name:
          type: string
          example: week
        day:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        payload:
          description: The reward's payload as it was when this was earned.
    DayCorrection:
      type: object
      properties:
        status:
          oneOf:
          - $ref: "#/components/schemas/CorrectedStatus"
            description: "`signed` if left out."
          - type: "null"
        kind:
          type:
          - string
          - "null"
          description: For an excused day, one of the activity's `leave_kinds`.
          examples:
          - night
        late:
          type:
          - boolean
          - "null"
          description: It stands over what the punches say, until a later `first_at` comes without it.
        first_at:
          type:
          - string
          - "null"
          format: date-time
          description: >-
            With `keep_times`, it adds a punch and voids the earlier ones. Null takes it
            back.
        last_at:
          type:
          - string
          - "null"
          format: date-time
          description: It adds a punch and voids the later ones. Null takes it back.
        reason:
          type:
          - string
          - "null"
          description: For the audit trail.
      additionalProperties: false
    DayCount:
      type: object
      required:
      - day
      - count
      - rolling
      properties:
        day:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        count:
          type: integer
          format: int64
          minimum: 0
        rolling:
          type:
          - integer
          - "null"
          format: int64
          description: >-
            The distinct users in the `window` days that end on this one. Null without
            `window`.
          minimum: 0
    DayCounts:
      type: object
      required:
      - days
      properties:
        days:
          type: array
          items:
            $ref: "#/components/schemas/DayCount"
    DayMatch:
      type: string
      description: On any of the range's calendar days, or on all of them.
      enum:
      - any
      - all
    DayRow:
      type: object
      required:
      - day
      - status
      - late
      - made_up
      - rewards
      - first_at
      - last_at
      - late_minutes
      - left_early
      - shift
      - leave
      - second_leave
      - punches
      - minutes_paired
      properties:
        day:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        status:
          type: string
          description: "`signed`, `excused`, `off`, `absent`, `pending`, `frozen` or `dropped`. Later releases may add others."
          examples:
          - signed
        late:
          type: boolean
        made_up:
          type: boolean
        rewards:
          type: array
          items:
            type: string
          description: The names of the rewards granted for this day.
        first_at:
          type:
          - string
          - "null"
          format: date-time
          description: The earliest punch, with `keep_times`.
        last_at:
          type:
          - string
          - "null"
          format: date-time
          description: The latest punch, if it lies at least a minute after the first.
        late_minutes:
          type: integer
          format: int32
          description: >-
            From `late_after`, or the shift's start, to the first punch, rounded up. 0
            unless the day is late and has a time.
          minimum: 0
        left_early:
          type: boolean
        shift:
          type:
          - string
          - "null"
          description: The shift that the user is scheduled for.
          examples:
          - night
        leave:
          oneOf:
          - $ref: "#/components/schemas/Leave"
            description: The morning's, if the halves have two kinds.
          - type: "null"
        second_leave:
          oneOf:
          - $ref: "#/components/schemas/Leave"
            description: The afternoon's leave, if the morning has another kind.
          - type: "null"
        punches:
          type:
          - array
          - "null"
          items:
            $ref: "#/components/schemas/Punch"
          description: From the earliest on. Null without `keep_times`, unless the day has some.
        minutes_paired:
          type:
          - integer
          - "null"
          format: int32
          description: >-
            From the first counted punch to the second, the third to the fourth, and so on.
            Null if their number is odd.
          minimum: 0
    DayShift:
      type: object
      required:
      - shift
      properties:
        shift:
          type:
          - string
          - "null"
          description: One of the activity's `shifts`, or null for a day off. It cannot be left out.
          examples:
          - night
      additionalProperties: false
    DaysSet:
      type: object
      description: >-
        Users with a mark on some days of a range. `to` defaults to today, and `from`
        to 29 days before `to`.
      required:
      - activity
      properties:
        activity:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
          examples:
          - sign
        from:
          type:
          - string
          - "null"
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
          examples:
          - "2025-01-15"
        to:
          type:
          - string
          - "null"
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
          examples:
          - "2025-01-15"
        match:
          oneOf:
          - $ref: "#/components/schemas/DayMatch"
          - type: "null"
        at_least:
          type:
          - integer
          - "null"
          format: int32
          description: On at least this many days. Not together with `match`.
          minimum: 0
        mark:
          oneOf:
          - $ref: "#/components/schemas/Mark"
          - type: "null"
      additionalProperties: false
    EarlierRules:
      type: object
      description: The rules as they were up to a day.
      required:
      - until
      - time_zone
      - day_starts_at
      - late_after
      - early_before
      - shifts
      - members_only
      properties:
        until:
          type: string
          description: The last day on which they held.
          examples:
          - "2025-01-15"
        time_zone:
          type: string
          description: An IANA time zone.
          examples:
          - Asia/Shanghai
        day_starts_at:
          type: string
          description: A time on the wall clock, as `HH:MM` or `HH:MM:SS`.
          examples:
          - "09:00"
        late_after:
          type:
          - string
          - "null"
          description: A time on the wall clock, as `HH:MM` or `HH:MM:SS`.
          examples:
          - "09:00"
        early_before:
          type:
          - string
          - "null"
          description: A time on the wall clock, as `HH:MM` or `HH:MM:SS`.
          examples:
          - "09:00"
        shifts:
          type: array
          items:
            $ref: "#/components/schemas/Shift"
        members_only:
          type: boolean
    EarlierWorkdays:
      type: object
      description: The work week as it was up to a day.
      required:
      - until
      - workdays
      properties:
        until:
          type: string
          description: The last day of this week.
          examples:
          - "2025-01-15"
        workdays:
          type: array
          items:
            $ref: "#/components/schemas/Weekday"
    EarlierWorkdaysUpdate:
      type: object
      required:
      - until
      - workdays
      properties:
        until:
          type: string
          description: The last day on which this week held.
          examples:
          - "2025-01-15"
        workdays:
          type: array
          items:
            $ref: "#/components/schemas/Weekday"
      additionalProperties: false
    EarnedAdded:
      type: object
      required:
      - added
      properties:
        added:
          type: integer
          format: int64
          description: How many of the users had not had it.
          minimum: 0
    EarnedRequest:
      type: object
      required:
      - reward
      - set
      properties:
        reward:
          type: string
          description: The name of a `once` reward.
          example: badge
        set:
          $ref: "#/components/schemas/UserSet"
      additionalProperties: false
    Empty:
      type: object
      description: An object with no fields.
    ErasureRequest:
      type: object
      required:
      - users
      properties:
        users:
          type: array
          items:
            type: string
            description: "A user id: 1 to 128 bytes, compared exactly."
            examples:
            - "42"
          description: Up to 100,000. An id that is unknown, or listed twice, is no error.
      additionalProperties: false
    Exception:
      type: object
      description: They sort by day, user, kind and time.
      required:
      - day
      - user
      - kind
      - at
      properties:
        day:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        user:
          type: string
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        kind:
          type: string
          description: "`single_punch`, `unknown_id`, `locked_day`, `punch_on_leave` or `long_day`. Later releases may add others."
          example: single_punch
        at:
          type:
          - string
          - "null"
          format: date-time
          description: The held punch, or else the day's first. Null for a row with no time.
    Exceptions:
      type: object
      required:
      - count
      - exceptions
      - next
      properties:
        count:
          type: integer
          format: int64
          description: In the whole range.
          minimum: 0
        exceptions:
          type: array
          items:
            $ref: "#/components/schemas/Exception"
          description: In the order of day, user, kind and time.
        next:
          type:
          - string
          - "null"
    Existed:
      type: object
      required:
      - existed
      properties:
        existed:
          type: boolean
    Feed:
      type: object
      required:
      - entries
      - next
      properties:
        entries:
          type: array
          items:
            $ref: "#/components/schemas/FeedEntry"
        next:
          type: string
          description: Pass it as `after`, on any replica. It is never null.
    FeedEntry:
      type: object
      required:
      - type
      - at
      - user
      - day
      - grant
      - to
      - streak
      properties:
        type:
          type: string
          description: "`signed`, `granted`, `changed`, `bulk_changed`, `freeze_spent`, `freeze_returned` or `streak_lost`. Later releases may add others."
          example: granted
        at:
          type: string
          format: date-time
          example: "2025-01-15T09:30:00Z"
        user:
          type:
          - string
          - "null"
          description: Null for `bulk_changed`.
          examples:
          - "42"
        day:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        grant:
          oneOf:
          - $ref: "#/components/schemas/FeedGrant"
          - type: "null"
        to:
          type:
          - string
          - "null"
          description: For `bulk_changed`, the last of the days.
          examples:
          - "2025-01-15"
        streak:
          type:
          - integer
          - "null"
          format: int32
          description: For `streak_lost`, the streak that ended.
          minimum: 0
    FeedGrant:
      type: object
      required:
      - id
      - name
      - payload
      properties:
        id:
          type: string
          example: "5f0c1e0b7a3d4c6e9b8a7f6e5d4c3b2a"
        name:
          type: string
          example: week
        payload:
          description: As it was when the reward was granted.
    FieldOp:
      type: string
      enum:
      - get
      - set
      - incrby
    FieldOperation:
      type: object
      required:
      - op
      - type
      - offset
      properties:
        op:
          $ref: "#/components/schemas/FieldOp"
        type:
          type: string
          description: "`i1` to `i64`, or `u1` to `u63`."
          examples:
          - u4
        offset:
          type: integer
          format: int64
          description: The offset of the field's highest bit.
          minimum: 0
        value:
          type:
          - integer
          - "null"
          format: int64
          description: What `set` writes, or `incrby` adds.
        overflow:
          oneOf:
          - $ref: "#/components/schemas/Overflow"
          - type: "null"
      additionalProperties: false
    FieldOperations:
      type: object
      required:
      - operations
      properties:
        operations:
          type: array
          items:
            $ref: "#/components/schemas/FieldOperation"
      additionalProperties: false
    FieldResults:
      type: object
      required:
      - results
      properties:
        results:
          type: array
          items:
            type:
            - integer
            - "null"
            format: int64
          description: >-
            The value for `get`, the old value for `set`, the new one for `incrby`, and
            null where `fail` stopped a write.
    FirstDaySet:
      type: object
      description: Users whose first sign-in ever is in a range.
      required:
      - activity
      properties:
        activity:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
          examples:
          - sign
        from:
          type:
          - string
          - "null"
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
          examples:
          - "2025-01-15"
        to:
          type:
          - string
          - "null"
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
          examples:
          - "2025-01-15"
      additionalProperties: false
    FreezeOrder:
      type: object
      required:
      - id
      - add
      properties:
        id:
          type: string
          description: >-
            The caller's order number, of up to 256 bytes. The same one within 400 days
            adds nothing, and with another `add` it is 409 `order_conflict`.
          example: order-1
        add:
          type: integer
          format: int32
          description: A negative number takes freezes back, down to none.
          example: 1
      additionalProperties: false
    FreezesHeld:
      type: object
      required:
      - freezes
      - is_new
      properties:
        freezes:
          type: integer
          format: int32
          minimum: 0
        is_new:
          type: boolean
          description: False if the order had been placed already, so that nothing was added.
    Frequency:
      type: object
      required:
      - users_by_days
      properties:
        users_by_days:
          type: array
          items:
            $ref: "#/components/schemas/UsersByDays"
          description: Ascending, and only rows with users.
    Grant:
      type: object
      required:
      - id
      - name
      - is_new
      - payload
      properties:
        id:
          type: string
          description: "Stable, and unique over all workspaces: pay out by it."
          example: "5f0c1e0b7a3d4c6e9b8a7f6e5d4c3b2a"
        name:
          type: string
          example: week
        is_new:
          type: boolean
          description: True if this call granted it.
        payload:
          description: The reward's payload as it was when this was earned.
    Grants:
      type: object
      required:
      - grants
      properties:
        grants:
          type: array
          items:
            $ref: "#/components/schemas/DatedGrant"
          description: By day.
    Group:
      type: object
      required:
      - name
      - members
      properties:
        name:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
          examples:
          - night
        members:
          type: integer
          format: int64
          description: Who is in it today. Those who have left are counted too.
          minimum: 0
    GroupList:
      type: object
      required:
      - groups
      properties:
        groups:
          type: array
          items:
            $ref: "#/components/schemas/Group"
          description: In the order of their names.
    HalfDay:
      type: string
      enum:
      - am
      - pm
    HolidayList:
      type: object
      required:
      - name
      - holidays
      - extra_workdays
      properties:
        name:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
          examples:
          - night
        holidays:
          type: array
          items:
            type: string
            description: A day, as `YYYY-MM-DD`.
            examples:
            - "2025-01-15"
        extra_workdays:
          type: array
          items:
            type: string
            description: A day, as `YYYY-MM-DD`.
            examples:
            - "2025-01-15"
    HolidayListUpdate:
      type: object
      description: A list that is left out is empty.
      required:
      - name
      properties:
        name:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
          examples:
          - night
        holidays:
          type:
          - array
          - "null"
          items:
            type: string
            description: A day, as `YYYY-MM-DD`.
            examples:
            - "2025-01-15"
        extra_workdays:
          type:
          - array
          - "null"
          items:
            type: string
            description: A day, as `YYYY-MM-DD`.
            examples:
            - "2025-01-15"
      additionalProperties: false
    HolidaysImported:
      type: object
      required:
      - added
      - workdays
      - skipped
      - days
      properties:
        added:
          type: integer
          description: Days that were not holidays before.
          minimum: 0
        workdays:
          type: integer
          description: Make-up workdays that were not in `extra_workdays` before.
          minimum: 0
        skipped:
          type: integer
          description: "Entries that give no day: observances, events with a time of day, cancelled or superseded ones, and tasks."
          minimum: 0
        days:
          type: array
          items:
            $ref: "#/components/schemas/PreviewedDay"
          description: >-
            In a dry run, each day of each event, by date. An all-day event that is skipped
            is listed on its first day.
    ImportWarning:
      type: object
      properties:
        cause:
          type: string
          description: A stable name for this one message. Later releases may add others.
          example: unknown_zone
        field:
          type:
          - string
          - "null"
          description: >-
            The parameter, or the place in the body, such as `rewards[1].reaches`. For a
            file, a parameter that may fix it.
          example: time_zone
        params:
          type: object
          description: >-
            The values that the message speaks of, as they were sent. A text is cut after
            256 characters.
          additionalProperties: {}
          propertyNames:
            type: string
          example:
            value: Mars/Base
        detail:
          type: string
          description: The message in English, for people. Its wording may change.
          example: "time_zone: `Mars/Base` is not a time zone: use an IANA name such as Asia/Shanghai or UTC"
        code:
          type: string
          description: |-
            `doubtful_layout`, `unknown_statuses`, `unused_columns`, `doubtful_user`, `unknown_users`, `doubtful_days`,
            `conflicting_days`, `times_not_kept` or `repeated_users`.
          example: unknown_statuses
      required:
      - cause
      - field
      - params
      - detail
      - code
    Imported:
      allOf:
      - type: object
        description: Distinct user-days, and the upload's audit entry.
        required:
        - added
        - already
        - kept
        - locked
        - held
        properties:
          added:
            type: integer
            format: int64
            description: User-days that are new.
            minimum: 0
          already:
            type: integer
            format: int64
            description: User-days that were there already.
            minimum: 0
          kept:
            type: integer
            format: int64
            description: >-
              User-days that stay as a correction has left them, or that `keep_days` has
              dropped.
            minimum: 0
          locked:
            type: integer
            format: int64
            description: >-
              User-days that are locked. With `keep_times` their punches wait among the
              exceptions.
            minimum: 0
          held:
            type: integer
            format: int64
            description: >-
              User-days of ids that no member has, under `members_only`. Their punches wait
              among the exceptions.
            minimum: 0
          audit_id:
            type:
            - string
            - "null"
            description: Undo it by this. Null in a dry run.
      - type: object
        required:
        - other_sheets
        properties:
          sheet:
            type:
            - string
            - "null"
            description: The sheet that was read. Null for a text file.
          other_sheets:
            type: array
            items:
              type: string
            description: Those that were not, among the first 50.
      - type: object
        required:
        - rows
        - cleared
        - skipped
        - user_column
        - time_column
        - layout
        - columns
        - statuses
        - preview
        - bad_rows
        - warnings
        properties:
          rows:
            type: integer
            format: int64
            description: Rows of data, the skipped ones included.
            minimum: 0
          cleared:
            type: integer
            format: int64
            description: Signed days that `conflicts=absent` has cleared.
            minimum: 0
          skipped:
            type: integer
            format: int64
            description: Rows that record nothing, such as absences, and bad rows under `skip_bad_rows`.
            minimum: 0
          first_day:
            type:
            - string
            - "null"
            description: A day, as `YYYY-MM-DD`.
            examples:
            - "2025-01-15"
          last_day:
            type:
            - string
            - "null"
            description: A day, as `YYYY-MM-DD`.
            examples:
            - "2025-01-15"
          user_column:
            type: string
            description: >-
              The header of the column that was read, or its number from 1. It is empty if
              the file has no such column.
            example: Employee ID
          time_column:
            type: string
            example: Date
          layout:
            type: string
            description: "`rows` or `grid`."
            example: rows
          columns:
            type: array
            items:
              $ref: "#/components/schemas/ColumnUse"
          statuses:
            type: array
            items:
              $ref: "#/components/schemas/StatusUse"
            description: The first 100 distinct statuses.
          preview:
            type: array
            items:
              $ref: "#/components/schemas/PreviewDay"
            description: The file's first 20 user-days.
          bad_rows:
            type: array
            items:
              $ref: "#/components/schemas/BadRow"
            description: The first 1,000 rows that `skip_bad_rows` left out.
          warnings:
            type: array
            items:
              $ref: "#/components/schemas/ImportWarning"
    KeptOrder:
      type: object
      description: Only a digest of its id is kept.
      required:
      - kind
      - day
      - amount
      - expires_at
      properties:
        kind:
          type: string
          description: "`freezes` or `make_up`. Later releases may add others."
          example: freezes
        day:
          type: string
          description: The day that was made up, or on which the freezes were ordered.
          examples:
          - "2025-01-15"
        amount:
          type:
          - integer
          - "null"
          format: int32
          description: The freezes that it added, or the make-ups of the quota that it used.
        expires_at:
          type:
          - string
          - "null"
          format: date-time
    KeyList:
      type: object
      required:
      - keys
      - next
      properties:
        keys:
          type: array
          items:
            $ref: "#/components/schemas/ApiKey"
          description: From the oldest on, with those that have expired.
        next:
          type:
          - string
          - "null"
    KeyRequest:
      type: object
      required:
      - name
      - role
      properties:
        name:
          type: string
          description: The audit trail shows it as the `actor`.
        role:
          $ref: "#/components/schemas/Role"
        activities:
          type:
          - array
          - "null"
          items:
            type: string
            description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
            examples:
            - sign
          description: >-
            The key reaches these activities, and no bitmap unless it has a prefix too.
            `punch` and `group` need exactly one.
        bitmap_prefix:
          type:
          - string
          - "null"
          description: >-
            It reaches the bitmaps and plain Redis keys whose names start with this, and no
            activity unless it lists some.
        group:
          type:
          - string
          - "null"
          description: "For `read` and `manage`: it reaches only the members of this group."
          examples:
          - night
        user:
          type:
          - string
          - "null"
          description: "For `punch`: it reaches only this user, whose days it may then also read and make up."
          examples:
          - "42"
        allow_from:
          type:
          - array
          - "null"
          items:
            type: string
            description: An IP address, or a CIDR range.
            examples:
            - "192.168.1.0/24"
          description: It reaches nothing from any other address.
        expires_at:
          type:
          - string
          - "null"
          format: date-time
      additionalProperties: false
    Leader:
      type: object
      required:
      - user
      - value
      properties:
        user:
          type: string
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        value:
          type: integer
          format: int32
          minimum: 0
    Leaderboard:
      type: object
      required:
      - leaders
      properties:
        leaders:
          type: array
          items:
            $ref: "#/components/schemas/Leader"
          description: Highest first, ties in the order of lists, and no zeros.
    Leave:
      type: object
      properties:
        kind:
          type:
          - string
          - "null"
          description: >-
            Null for leave that was given none, and for a day that a correction or an
            upload has excused.
          examples:
          - night
        part:
          type:
          - string
          - "null"
          description: "`am` or `pm`, or null for the whole day."
      required:
      - kind
      - part
    LeaveDays:
      type: object
      required:
      - days
      properties:
        days:
          type: integer
          format: int32
          description: The days that were given the leave, or that it was withdrawn from.
          minimum: 0
    LeaveRequest:
      type: object
      required:
      - from
      - to
      properties:
        from:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
          examples:
          - "2025-01-15"
        to:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
          examples:
          - "2025-01-15"
        kind:
          type:
          - string
          - "null"
          description: One of the activity's `leave_kinds`. It needs a key of kind `manage` or `admin`.
          examples:
          - night
        part:
          oneOf:
          - $ref: "#/components/schemas/HalfDay"
            description: Whole days if left out.
          - type: "null"
        reason:
          type:
          - string
          - "null"
          description: For the audit trail.
      additionalProperties: false
    LeaveTaken:
      type: object
      required:
      - kind
      - days
      properties:
        kind:
          type:
          - string
          - "null"
          description: Null for days that a correction or an upload has excused.
          examples:
          - night
        days:
          type: number
          format: double
          description: A half is 0.5. A whole day counts only while it is not signed.
    LiveResults:
      type: object
      required:
      - results
      properties:
        results:
          type: array
          items:
            type: object
          description: >-
            In the order of the request. Each is the reply of a sign-in, or else a problem,
            which has a `code`.
    LiveSignIn:
      type: object
      required:
      - user
      properties:
        user:
          type: string
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        at:
          type:
          - string
          - "null"
          format: date-time
          description: As in a single sign-in. Now if left out.
        time_zone:
          type:
          - string
          - "null"
          description: An IANA time zone.
          examples:
          - Asia/Shanghai
      additionalProperties: false
    LiveSignIns:
      type: object
      required:
      - sign_ins
      properties:
        sign_ins:
          type: array
          items:
            $ref: "#/components/schemas/LiveSignIn"
          description: Up to 1,000.
      additionalProperties: false
    MakeUpRequest:
      type: object
      required:
      - day
      properties:
        day:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
          examples:
          - "2025-01-15"
        time_zone:
          type:
          - string
          - "null"
          description: The user's own zone, which decides their today.
          examples:
          - Asia/Shanghai
        id:
          type:
          - string
          - "null"
          description: |-
            The caller's order number, of up to 256 bytes. A repeat of it is answered with `first: false`, and a day that
            something else has signed with 409 `already_signed`. With another `day` or `use_quota` it is 409 `order_conflict`.
        use_quota:
          type:
          - boolean
          - "null"
          description: With false, the month's quota is neither checked nor used. True if left out.
      additionalProperties: false
    MakeUpRule:
      type: object
      required:
      - window_days
      - per_month
      - after_first_day
      properties:
        window_days:
          type: integer
          format: int32
          description: How many days before today can be made up.
          example: 7
          minimum: 0
        per_month:
          type: integer
          format: int32
          description: How many make-ups a user may make in a calendar month.
          example: 3
          minimum: 0
        after_first_day:
          type: boolean
          description: Refuse a make-up before the user's first sign-in.
    MakeUpUpdate:
      type: object
      properties:
        window_days:
          type:
          - integer
          - "null"
          format: int32
          minimum: 0
        per_month:
          type:
          - integer
          - "null"
          format: int32
          minimum: 0
        after_first_day:
          type:
          - boolean
          - "null"
      additionalProperties: false
    Mark:
      type: string
      description: >-
        What a user's day must be to count. `absent` and `pending` hold roster members
        only.
      enum:
      - signed
      - late
      - made_up
      - excused
      - absent
      - pending
      - frozen
      - left_early
      - single_punch
    Measure:
      type: string
      description: What a reward counts.
      enum:
      - streak
      - month_days
      - total_days
    Member:
      type: object
      required:
      - user
      - name
      - joined
      - left
      - group
      - schedules
      - earlier_stints
      - badges
      - holiday_list
      properties:
        user:
          type: string
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        name:
          type:
          - string
          - "null"
        joined:
          type:
          - string
          - "null"
          description: The first day at work.
          examples:
          - "2025-01-15"
        left:
          type:
          - string
          - "null"
          description: The last day at work.
          examples:
          - "2025-01-15"
        group:
          type:
          - string
          - "null"
          description: >-
            Such as a department or a class. This, `badges` and `holiday_list` are as last
            set, even for a day to come.
          examples:
          - night
        schedules:
          type: array
          items:
            $ref: "#/components/schemas/Schedule"
          description: In the order of their days. Before the first, the activity's calendar holds.
        earlier_stints:
          type: array
          items:
            $ref: "#/components/schemas/Stint"
          description: The times at work before a rehire, from the oldest on.
        badges:
          type: array
          items:
            type: string
            description: "A user id: 1 to 128 bytes, compared exactly."
            examples:
            - "42"
          description: The ids under which terminals, kiosks and files know the member.
        holiday_list:
          type:
          - string
          - "null"
          description: One of the activity's `holiday_lists`, in place of its own holidays.
          examples:
          - night
    MemberDifference:
      type: object
      required:
      - user
      - added
      - before
      - after
      properties:
        user:
          type: string
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        added:
          type: boolean
          description: True if they were not on the roster.
        before:
          type: object
          description: The fields that differ, as they were.
          additionalProperties: {}
          propertyNames:
            type: string
          example:
            group: Shop
        after:
          type: object
          description: The same fields, as they become.
          additionalProperties: {}
          propertyNames:
            type: string
          example:
            group: Stores
    MemberList:
      type: object
      required:
      - count
      - members
      - next
      properties:
        count:
          type: integer
          description: All the members that were asked for, on any page.
          minimum: 0
        members:
          type: array
          items:
            $ref: "#/components/schemas/Member"
        next:
          type:
          - string
          - "null"
    MemberUpdate:
      type: object
      description: A field that is left out is kept. Null clears any but a list, which `[]` clears.
      properties:
        user:
          type:
          - string
          - "null"
          description: Needed in a list of members. With an id in the path, it must be the same.
          examples:
          - "42"
        name:
          type:
          - string
          - "null"
        joined:
          type:
          - string
          - "null"
          description: >-
            The first day at work. One after the member's `left` is a rehire, and one in an
            earlier stint takes that back.
          examples:
          - "2025-01-15"
        left:
          type:
          - string
          - "null"
          description: The last day at work.
          examples:
          - "2025-01-15"
        group:
          type:
          - string
          - "null"
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
          examples:
          - night
        schedules:
          type:
          - array
          - "null"
          items:
            $ref: "#/components/schemas/ScheduleUpdate"
          description: >-
            Replaces all the member's schedules. Without `effective`, it must keep those
            that have begun.
        earlier_stints:
          type:
          - array
          - "null"
          items:
            $ref: "#/components/schemas/Stint"
          description: Replaces all earlier stints.
        badges:
          type:
          - array
          - "null"
          items:
            type: string
            description: "A user id: 1 to 128 bytes, compared exactly."
            examples:
            - "42"
          description: Replaces the member's badges. One that another member has is passed on.
        holiday_list:
          type:
          - string
          - "null"
          description: One of the activity's `holiday_lists`, or null for its own holidays.
          examples:
          - night
      additionalProperties: false
    MembersUpdate:
      type: object
      required:
      - members
      properties:
        members:
          type: array
          items:
            $ref: "#/components/schemas/MemberUpdate"
      additionalProperties: false
    MergeCounts:
      type: object
      description: Distinct user-days, and the upload's audit entry.
      required:
      - added
      - already
      - kept
      - locked
      - held
      - audit_id
      properties:
        added:
          type: integer
          format: int64
          description: User-days that are new.
          minimum: 0
        already:
          type: integer
          format: int64
          description: User-days that were there already.
          minimum: 0
        kept:
          type: integer
          format: int64
          description: >-
            User-days that stay as a correction has left them, or that `keep_days` has
            dropped.
          minimum: 0
        locked:
          type: integer
          format: int64
          description: >-
            User-days that are locked. With `keep_times` their punches wait among the
            exceptions.
          minimum: 0
        held:
          type: integer
          format: int64
          description: >-
            User-days of ids that no member has, under `members_only`. Their punches wait
            among the exceptions.
          minimum: 0
        audit_id:
          type:
          - string
          - "null"
          description: Undo it by this. Null in a dry run.
    MergeRequest:
      type: object
      required:
      - from
      properties:
        from:
          type: string
          description: The guest or the duplicate, who is gone afterwards.
          examples:
          - "42"
      additionalProperties: false
    Mismatch:
      type: object
      required:
      - field
      - rollup
      - recomputed
      properties:
        field:
          type: string
          description: A field of `stats`.
        rollup:
          type: integer
          format: int64
          minimum: 0
        recomputed:
          type: integer
          format: int64
          minimum: 0
    NewKey:
      type: object
      properties:
        id:
          type: string
          description: A key's id, which is no secret.
          examples:
          - "0194694fa1c04e21"
        name:
          type: string
        role:
          type: string
          description: "`read`, `write`, `admin`, `punch`, `manage`, `backup` or `metrics`. Later releases may add others."
          example: punch
        activities:
          type:
          - array
          - "null"
          items:
            type: string
            description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
            examples:
            - sign
        bitmap_prefix:
          type:
          - string
          - "null"
        group:
          type:
          - string
          - "null"
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
          examples:
          - night
        user:
          type:
          - string
          - "null"
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        allow_from:
          type:
          - array
          - "null"
          items:
            type: string
            description: An IP address, or a CIDR range.
            examples:
            - "192.168.1.0/24"
        expires_at:
          type:
          - string
          - "null"
          format: date-time
        secret:
          type: string
          description: Only its hash is stored, so it is shown this once.
      required:
      - id
      - name
      - role
      - activities
      - bitmap_prefix
      - group
      - user
      - allow_from
      - expires_at
      - secret
    Note:
      type: object
      required:
      - reason
      properties:
        reason:
          type: string
      additionalProperties: false
    Overflow:
      type: string
      description: "What a value that does not fit becomes: wrapped, the nearest that fits, or a null result and no write."
      enum:
      - wrap
      - sat
      - fail
    PreviewDay:
      type: object
      required:
      - user
      - day
      - status
      - late
      properties:
        user:
          type: string
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        day:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        status:
          type: string
          description: "`signed` or `excused`."
          example: signed
        late:
          type: boolean
    PreviewMember:
      type: object
      description: >-
        A member as the file gives them. A field is null if its cell is empty, or the
        file lacks its column.
      required:
      - user
      - name
      - joined
      - left
      - group
      - badges
      - cycle
      - cycle_from
      properties:
        user:
          type: string
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        name:
          type:
          - string
          - "null"
        joined:
          type:
          - string
          - "null"
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        left:
          type:
          - string
          - "null"
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        group:
          type:
          - string
          - "null"
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
          examples:
          - night
        badges:
          type:
          - array
          - "null"
          items:
            type: string
            description: "A user id: 1 to 128 bytes, compared exactly."
            examples:
            - "42"
        cycle:
          type:
          - array
          - "null"
          items:
            type:
            - string
            - "null"
          description: The shift of each day in turn, and null for a day off.
        cycle_from:
          type:
          - string
          - "null"
          description: >-
            The day from which the cycle holds, or else the activity's calendar. A member
            who works so already stays as they are.
          examples:
          - "2025-01-15"
    PreviewedDay:
      type: object
      required:
      - day
      - summary
      - becomes
      - new
      properties:
        day:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        summary:
          type: string
          description: The first 100 characters of the event's `SUMMARY`.
        becomes:
          $ref: "#/components/schemas/CalendarDayKind"
          description: A day before `since` is `skipped`.
        new:
          type: boolean
          description: False if the day is that already, or is skipped.
    PreviousBit:
      type: object
      required:
      - previous
      properties:
        previous:
          type: boolean
    Profiles:
      type: object
      required:
      - profiles
      properties:
        profiles:
          type: array
          items:
            $ref: "#/components/schemas/UserProfile"
          description: Up to 100,000.
      additionalProperties: false
    ProfilesSaved:
      type: object
      required:
      - saved
      properties:
        saved:
          type: integer
          format: int64
          description: Distinct users.
          minimum: 0
    Punch:
      type: object
      required:
      - at
      - source
      - void
      - corrected
      properties:
        at:
          type: string
          format: date-time
        source:
          type: string
          description: >-
            A terminal's serial or a key's name, or else `sign_in`, `upload`, `import`,
            `correction` or `unknown`.
        void:
          type: boolean
          description: A correction has voided it, so it does not count.
        corrected:
          type: boolean
          description: A correction gave it, as `first_at` or `last_at`.
    RangeSet:
      type: object
      description: The numeric ids from `from` to `to`, both included.
      required:
      - from
      - to
      properties:
        from:
          type: integer
          format: int64
          minimum: 0
        to:
          type: integer
          format: int64
          minimum: 0
      additionalProperties: false
    RedisView:
      type: object
      description: Keys of the Redis port that are a window on an activity's signed days.
      required:
      - pattern
      - first_offset
      - epoch
      - backfill
      - user_dates
      properties:
        pattern:
          type: string
          example: sign:{user}:{yyyyMM}
        first_offset:
          type: integer
          format: int32
          description: "The offset of a key's first day: 0 or 1."
          minimum: 0
        epoch:
          type:
          - string
          - "null"
          description: For a pattern with `{user}` and no date, the first day.
          examples:
          - "2025-01-15"
        backfill:
          type: boolean
          description: Lets a write key sign other days than today, and unsign days.
        user_dates:
          type: boolean
          description: >-
            The application dates its keys in each user's zone, so a date that is today
            anywhere is that user's own sign-in.
    RedisViewUpdate:
      type: object
      required:
      - pattern
      properties:
        pattern:
          type: string
          description: >-
            Holds `{yyyyMMdd}`, or `{user}` with `{yyyyMM}`, with `{yyyy}` or alone. Any
            other word in braces needs `\{`.
          example: sign:{user}:{yyyyMM}
        first_offset:
          type:
          - integer
          - "null"
          format: int32
          description: "The offset of a key's first day: 0 or 1. A pattern with `{user}` must have it."
          minimum: 0
        epoch:
          type:
          - string
          - "null"
          description: For a pattern with `{user}` and no date, the first day.
          examples:
          - "2025-01-15"
        backfill:
          type:
          - boolean
          - "null"
          description: Lets a write key sign other days than today, and unsign days.
        user_dates:
          type:
          - boolean
          - "null"
          description: The application dates its keys in each user's zone. False if left out.
      additionalProperties: false
    RejectedLine:
      type: object
      properties:
        cause:
          type: string
          description: A stable name for this one message. Later releases may add others.
          example: unknown_zone
        field:
          type:
          - string
          - "null"
          description: >-
            The parameter, or the place in the body, such as `rewards[1].reaches`. For a
            file, a parameter that may fix it.
          example: time_zone
        params:
          type: object
          description: >-
            The values that the message speaks of, as they were sent. A text is cut after
            256 characters.
          additionalProperties: {}
          propertyNames:
            type: string
          example:
            value: Mars/Base
        detail:
          type: string
          description: The message in English, for people. Its wording may change.
          example: "time_zone: `Mars/Base` is not a time zone: use an IANA name such as Asia/Shanghai or UTC"
        line:
          type: string
          description: Its first 200 characters.
        received_at:
          type:
          - string
          - "null"
          format: date-time
          description: Null for a line that a release before 0.3.0 rejected.
        reason:
          type: string
          description: The same as `detail`.
      required:
      - cause
      - field
      - params
      - detail
      - line
      - received_at
      - reason
    RejectedLines:
      type: object
      required:
      - count
      - lines
      - next
      properties:
        count:
          type: integer
          format: int64
          description: All that are kept.
          minimum: 0
        lines:
          type: array
          items:
            $ref: "#/components/schemas/RejectedLine"
          description: From the oldest on. The first page has the latest lines.
        next:
          type:
          - string
          - "null"
          description: Pass it as `after` for the lines before these. Null on the last page.
    Restrictions:
      type: object
      description: Each is null if the key is not restricted in that way.
      properties:
        activities:
          type:
          - array
          - "null"
          items:
            type: string
            description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
            examples:
            - sign
          description: The key reaches these activities, and no bitmap unless it has a prefix too.
        bitmap_prefix:
          type:
          - string
          - "null"
          description: >-
            It reaches the bitmaps and plain Redis keys whose names start with this, and no
            activity unless it lists some.
        group:
          type:
          - string
          - "null"
          description: It reaches only the members of this group.
          examples:
          - night
        user:
          type:
          - string
          - "null"
          description: It reaches only this user.
          examples:
          - "42"
        allow_from:
          type:
          - array
          - "null"
          items:
            type: string
            description: An IP address, or a CIDR range.
            examples:
            - "192.168.1.0/24"
          description: It reaches nothing from any other address.
      required:
      - activities
      - bitmap_prefix
      - group
      - user
      - allow_from
    Retention:
      type: object
      required:
      - cohorts
      - average
      properties:
        cohorts:
          type: array
          items:
            $ref: "#/components/schemas/Cohort"
        average:
          type: array
          items:
            $ref: "#/components/schemas/AverageRetention"
          description: Entry k is for k periods later. It gives D1, D7 and D30.
    Reward:
      type: object
      required:
      - name
      - when
      - reaches
      - every
      - once
      - from
      - to
      - within_days
      - payload
      - freezes
      - unit
      - segment
      properties:
        name:
          type: string
          example: week
        when:
          $ref: "#/components/schemas/Measure"
        reaches:
          type: integer
          format: int32
          description: The first threshold.
          example: 7
          minimum: 0
        every:
          type:
          - integer
          - "null"
          format: int32
          description: The distance between further thresholds.
          minimum: 0
        once:
          type: boolean
          description: Granted at most once to a user.
        from:
          type:
          - string
          - "null"
          description: Only the days from `from` to `to` count towards it, and earn it.
          examples:
          - "2025-01-15"
        to:
          type:
          - string
          - "null"
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        within_days:
          type:
          - integer
          - "null"
          format: int32
          description: Only this many calendar days count, from the user's first signed day ever.
          minimum: 0
        payload:
          description: Any JSON, which grants and previews carry.
        freezes:
          type: integer
          format: int32
          description: A grant also gives this many freezes, or as many as fit.
          minimum: 0
        unit:
          type:
          - string
          - "null"
          description: "`week` makes a `streak` reward count `week_streak`."
        segment:
          type:
          - string
          - "null"
          description: A named bitmap, outside which nobody earns it.
          examples:
          - sign
    RewardDay:
      type: object
      required:
      - day
      - rewards
      properties:
        day:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        rewards:
          type: array
          items:
            type: string
    RewardPreview:
      type: object
      required:
      - name
      - payload
      - progress
      - next_at
      - due_today
      properties:
        name:
          type: string
          example: week
        payload: {}
        progress:
          type: integer
          format: int32
          description: What the reward counts, as it stands now.
          minimum: 0
        next_at:
          type:
          - integer
          - "null"
          format: int32
          description: |-
            The count at which a user who signs every day from now on is next granted it, which may be in a later month or
            run. Null if they would not be.
          minimum: 0
        due_today:
          type: boolean
          description: Signing in now would grant it.
    RewardPreviews:
      type: object
      required:
      - rewards
      properties:
        rewards:
          type: array
          items:
            $ref: "#/components/schemas/RewardPreview"
          description: In the order of the settings.
    RewardUpdate:
      type: object
      description: >-
        A field that is left out keeps the value that the reward has. Null clears it,
        and so do false for `once` and 0 for `freezes`.
      required:
      - name
      properties:
        name:
          type: string
        renamed_from:
          type:
          - string
          - "null"
          description: The name that it had so far. Its grants and its fields go over to the new one.
        when:
          oneOf:
          - $ref: "#/components/schemas/Measure"
            description: A new reward needs it.
          - type: "null"
        reaches:
          type:
          - integer
          - "null"
          format: int32
          description: The first threshold. A new reward needs it.
          minimum: 0
        every:
          type:
          - integer
          - "null"
          format: int32
          description: The distance between further thresholds.
          minimum: 0
        once:
          type:
          - boolean
          - "null"
          description: Grant it at most once to a user.
        from:
          type:
          - string
          - "null"
          description: The first day that counts towards it, and earns it.
          examples:
          - "2025-01-15"
        to:
          type:
          - string
          - "null"
          description: The last such day.
          examples:
          - "2025-01-15"
        within_days:
          type:
          - integer
          - "null"
          format: int32
          description: Only this many calendar days count, from the user's first signed day ever.
          minimum: 0
        payload:
          description: Any JSON of up to 1 KiB, which grants and previews carry.
        freezes:
          type:
          - integer
          - "null"
          format: int32
          description: A grant also gives this many freezes, or as many as fit.
          minimum: 0
        unit:
          type:
          - string
          - "null"
          description: "`week` makes a `streak` reward count `week_streak`."
        segment:
          type:
          - string
          - "null"
          description: >-
            A named bitmap, outside which nobody earns it. It must exist, with no expiry,
            and cannot be deleted while it is named.
          examples:
          - sign
      additionalProperties: false
    Role:
      type: string
      enum:
      - read
      - write
      - admin
      - punch
      - manage
      - backup
      - metrics
    RosterImported:
      allOf:
      - type: object
        required:
        - other_sheets
        properties:
          sheet:
            type:
            - string
            - "null"
            description: The sheet that was read. Null for a text file.
          other_sheets:
            type: array
            items:
              type: string
            description: Those that were not, among the first 50.
      - type: object
        required:
        - saved
        - added
        - changed
        - unchanged
        - columns
        - preview
        - changes
        - bad_rows
        - warnings
        properties:
          saved:
            type: integer
            description: Distinct members.
            minimum: 0
          added:
            type: integer
            description: Those of them who were not on the roster.
            minimum: 0
          changed:
            type: integer
            minimum: 0
          unchanged:
            type: integer
            minimum: 0
          audit_id:
            type:
            - string
            - "null"
            description: Undo it by this. Null in a dry run.
          columns:
            type: array
            items:
              $ref: "#/components/schemas/ColumnUse"
          preview:
            type: array
            items:
              $ref: "#/components/schemas/PreviewMember"
            description: The file's first 20 members.
          changes:
            type: array
            items:
              $ref: "#/components/schemas/MemberDifference"
            description: The first 1,000 members who are added or changed, and how.
          bad_rows:
            type: array
            items:
              $ref: "#/components/schemas/BadRow"
            description: The first 1,000 rows that `skip_bad_rows` left out.
          warnings:
            type: array
            items:
              $ref: "#/components/schemas/ImportWarning"
    RosterSet:
      type: object
      description: The members whose roster dates hold a day, which defaults to today.
      required:
      - activity
      properties:
        activity:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
          examples:
          - sign
        day:
          type:
          - string
          - "null"
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
          examples:
          - "2025-01-15"
        group:
          type:
          - string
          - "null"
          description: Only the members of this group.
          examples:
          - night
      additionalProperties: false
    Saved:
      type: object
      required:
      - saved
      properties:
        saved:
          type: integer
          description: Distinct members.
          minimum: 0
    Schedule:
      type: object
      description: It holds from its day until the member's next one.
      required:
      - from
      - cycle
      - works_holidays
      properties:
        from:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        cycle:
          type:
          - array
          - "null"
          items:
            type:
            - string
            - "null"
          description: >-
            The shift of each day from `from` on, which repeats. Null in it is a day off.
            With none, the activity's calendar holds.
        works_holidays:
          type: boolean
          description: The cycle goes on through the activity's holidays.
    ScheduleUpdate:
      type: object
      required:
      - from
      properties:
        from:
          type: string
          description: It holds from this day until the next schedule.
          examples:
          - "2025-01-15"
        cycle:
          type:
          - array
          - "null"
          items:
            type:
            - string
            - "null"
          description: >-
            The shift of each day from `from` on, which repeats. Null in it is a day off.
            With none, the activity's calendar holds.
        works_holidays:
          type:
          - boolean
          - "null"
          description: The cycle goes on through the activity's holidays. False if left out.
      additionalProperties: false
    SentLine:
      type: object
      description: What is kept to know a line again.
      required:
      - terminal
      - time
      properties:
        terminal:
          type: string
          description: "A terminal's serial number: 1 to 64 ASCII letters, digits or signs."
          examples:
          - CKJG201960001
        time:
          type:
          - string
          - "null"
          description: On the terminal's clock. Null if it could not be read.
          example: "2025-01-15T08:58:00"
    ServiceInfo:
      type: object
      required:
      - version
      - scope
      - now
      - restrictions
      - operations
      - workspace
      - last_backup_at
      properties:
        version:
          type: string
          example: "0.3.0"
        scope:
          type: string
          description: "The role of the caller's key: `read`, `write`, `admin`, `punch`, `manage`, `backup` or `metrics`. With no keys set, it is `admin`."
          example: admin
        now:
          type: string
          format: date-time
          description: The service's clock.
          example: "2025-01-15T09:30:00Z"
        restrictions:
          $ref: "#/components/schemas/Restrictions"
        operations:
          type: array
          items:
            type: string
          description: >-
            The `operationId` of each operation that the key may call, on what its
            restrictions reach.
        workspace:
          type: string
          description: The one that this request reached.
          examples:
          - chess
        last_backup_at:
          type:
          - string
          - "null"
          format: date-time
          description: >-
            Of the workspace's newest backup in `--backup-dir`. Null if there is none, and
            for a restricted key.
    SettingsPreview:
      type: object
      description: What a save would do. Only the reply to a dry run has it.
      required:
      - dropped_days
      - new_workdays
      - new_days_off
      - recounted_days
      - reward_days
      - rejudged_days
      properties:
        dropped_days:
          type: array
          items:
            $ref: "#/components/schemas/ChangedDay"
          description: The days with sign-ins that are older than the new `keep_days`.
        new_workdays:
          type: array
          items:
            $ref: "#/components/schemas/ChangedDay"
          description: The days off, from the first sign-in through yesterday, that become workdays.
        new_days_off:
          type: array
          items:
            $ref: "#/components/schemas/ChangedDay"
          description: The workdays of that time that become days off.
        recounted_days:
          type: array
          items:
            $ref: "#/components/schemas/ChangedDay"
          description: The days with sign-ins, if weekly streaks are counted over them by another rule.
        reward_days:
          type: array
          items:
            $ref: "#/components/schemas/RewardDay"
          description: The `reward_days` days of a new user who signs in on each.
        rejudged_days:
          type: array
          items:
            $ref: "#/components/schemas/ChangedDay"
          description: >-
            The days on which somebody's marks, times or minutes late change. `sign_ins`
            counts those users.
    Sheet:
      type: object
      required:
      - month
      - days
      - count
      - rows
      - next
      properties:
        month:
          type: string
          description: The month of the first day.
          examples:
          - "2025-01"
        days:
          type: array
          items:
            type: string
            description: A day, as `YYYY-MM-DD`.
            examples:
            - "2025-01-15"
        count:
          type: integer
          format: int64
          description: The number of rows in the whole sheet.
          minimum: 0
        rows:
          type: array
          items:
            $ref: "#/components/schemas/SheetRow"
        next:
          type:
          - string
          - "null"
    SheetRow:
      type: object
      description: required = signed - signed_off_days + excused + absent + pending.
      required:
      - user
      - name
      - statuses
      - late_days
      - required
      - signed
      - signed_off_days
      - late
      - excused
      - absent
      - pending
      - group
      - left_early
      - late_minutes
      - minutes_present
      - leave
      - single_punch
      - minutes_paired
      - rate
      - half_days
      properties:
        user:
          type: string
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        name:
          type:
          - string
          - "null"
        statuses:
          type: array
          items:
            type: string
            description: "`signed`, `excused`, `off`, `absent`, `pending`, `frozen` or `dropped`. Later releases may add others."
            examples:
            - signed
          description: One for each day of the sheet.
        late_days:
          type: array
          items:
            type: string
            description: A day, as `YYYY-MM-DD`.
            examples:
            - "2025-01-15"
          description: The days with a late mark.
        required:
          type: integer
          format: int32
          description: The member's working days within their dates.
          minimum: 0
        signed:
          type: integer
          format: int32
          minimum: 0
        signed_off_days:
          type: integer
          format: int32
          description: Signed days that are not among the required ones.
          minimum: 0
        late:
          type: integer
          format: int32
          minimum: 0
        excused:
          type: number
          format: double
          description: >-
            Excused and frozen days among the required ones. This and the next two count
            half a day's leave as 0.5.
        absent:
          type: number
          format: double
        pending:
          type: number
          format: double
        group:
          type:
          - string
          - "null"
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
          examples:
          - night
        left_early:
          type: integer
          format: int32
          description: The days on which the user left early.
          minimum: 0
        late_minutes:
          type: integer
          format: int32
          minimum: 0
        minutes_present:
          type: integer
          format: int32
          description: Each signed day's first to last punch, in whole minutes, summed.
          minimum: 0
        leave:
          type: array
          items:
            $ref: "#/components/schemas/LeaveTaken"
          description: The kinds that were taken on required days, in the order of their names.
        single_punch:
          type: integer
          format: int32
          description: The signed days with one punch.
          minimum: 0
        minutes_paired:
          type: integer
          format: int32
          description: That of each day that has it, summed.
          minimum: 0
        rate:
          type:
          - number
          - "null"
          format: double
          description: >-
            The signed required days over those and the absent ones, from 0 to 1. Null with
            neither.
        half_days:
          type: array
          items:
            type: string
            description: A day, as `YYYY-MM-DD`.
            examples:
            - "2025-01-15"
          description: The required days with half a day's leave.
    Shift:
      type: object
      required:
      - name
      - starts
      - ends
      - grace_minutes
      properties:
        name:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
          examples:
          - night
        starts:
          type: string
          description: A time on the wall clock, as `HH:MM` or `HH:MM:SS`.
          examples:
          - "09:00"
        ends:
          type: string
          description: At or before `starts`, it is on the next day.
          examples:
          - "09:00"
        grace_minutes:
          type: integer
          format: int32
          description: A first punch is late if it is more than this after the start.
          minimum: 0
    ShiftUpdate:
      type: object
      required:
      - name
      - starts
      - ends
      properties:
        name:
          type: string
          description: "The name of a group, a shift or a kind of leave: any text of 1 to 64 characters."
          examples:
          - night
        starts:
          type: string
          description: A time on the wall clock, as `HH:MM` or `HH:MM:SS`.
          examples:
          - "09:00"
        ends:
          type: string
          description: At or before `starts`, it is on the next day.
          examples:
          - "09:00"
        grace_minutes:
          type:
          - integer
          - "null"
          format: int32
          description: A first punch is late if it is more than this after the start. 0 if left out.
          minimum: 0
      additionalProperties: false
    SignInRequest:
      type: object
      properties:
        time_zone:
          type:
          - string
          - "null"
          description: The user's own zone, which decides their today and their wall clock.
          examples:
          - Asia/Shanghai
        day:
          type:
          - string
          - "null"
          description: "409 `wrong_day` unless this is today, so that a retry cannot slip past midnight."
          examples:
          - "2025-01-15"
        at:
          type:
          - string
          - "null"
          format: date-time
          description: |-
            When it was made, if an offline phone or a queue delivers it late: up to 72 hours ago, or `offline_hours` for a
            `punch` key. Up to 10 minutes ahead means now, and any other is 409 `wrong_day`.
      additionalProperties: false
    SignInResult:
      type: object
      required:
      - user
      - day
      - first
      - rank
      - late
      - streak
      - rewards
      - name
      properties:
        user:
          type: string
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        day:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        first:
          type: boolean
          description: True for exactly one of any number of concurrent or repeated calls.
        rank:
          type:
          - integer
          - "null"
          format: int64
          description: >-
            If `first`, the user's place on that day. 1 is the earliest. Null for a key
            with a `user`.
          minimum: 0
        late:
          type: boolean
        streak:
          type: integer
          format: int32
          description: The current streak.
          minimum: 0
        rewards:
          type: array
          items:
            $ref: "#/components/schemas/Grant"
          description: The grants of that day, so that a retry after a lost reply still sees them.
        name:
          type:
          - string
          - "null"
          description: The member's name.
    Stats:
      type: object
      description: >-
        Distinct users in windows that end today. `all_*` were signed on each of the
        days, `any_*` on at least one.
      required:
      - day
      - today
      - all_7_days
      - any_7_days
      - any_30_days
      - all_month
      - any_month
      properties:
        day:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        today:
          type: integer
          format: int64
          minimum: 0
        all_7_days:
          type: integer
          format: int64
          minimum: 0
        any_7_days:
          type: integer
          format: int64
          minimum: 0
        any_30_days:
          type: integer
          format: int64
          minimum: 0
        all_month:
          type: integer
          format: int64
          minimum: 0
        any_month:
          type: integer
          format: int64
          minimum: 0
    StatusUse:
      type: object
      required:
      - text
      - rows
      - read_as
      - known
      properties:
        text:
          type: string
          example: Sick leave
        rows:
          type: integer
          format: int64
          description: In a grid, cells.
          minimum: 0
        read_as:
          type: string
          description: "`signed`, `late`, `excused` or `skip`. A row with a punch time may count although its status says otherwise."
          example: excused
        known:
          type: boolean
    Stint:
      type: object
      description: A time at work that a rehire has followed.
      required:
      - left
      properties:
        joined:
          type:
          - string
          - "null"
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        left:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
    StreakSet:
      type: object
      description: Users whose current streak is at least this long.
      required:
      - activity
      - at_least
      properties:
        activity:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
          examples:
          - sign
        at_least:
          type: integer
          format: int32
          minimum: 0
      additionalProperties: false
    Summaries:
      type: object
      required:
      - users
      properties:
        users:
          type: array
          items:
            $ref: "#/components/schemas/Summary"
          description: In the order of the request.
    SummariesRequest:
      type: object
      required:
      - users
      properties:
        users:
          type: array
          items:
            type: string
            description: "A user id: 1 to 128 bytes, compared exactly."
            examples:
            - "42"
          description: Up to 1,000.
      additionalProperties: false
    Summary:
      type: object
      required:
      - user
      - today
      - signed_today
      - streak
      - longest_streak
      - total_days
      - month_days
      - year_days
      - first_day
      - last_day
      - make_ups_left
      - time_zone
      - streak_expires_at
      - freezes
      - week_streak
      - week_starts
      - is_member
      properties:
        user:
          type: string
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        today:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        signed_today:
          type: boolean
        streak:
          type: integer
          format: int32
          minimum: 0
        longest_streak:
          type: integer
          format: int32
          minimum: 0
        total_days:
          type: integer
          format: int32
          minimum: 0
        month_days:
          type: integer
          format: int32
          minimum: 0
        year_days:
          type: integer
          format: int32
          minimum: 0
        first_day:
          type:
          - string
          - "null"
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        last_day:
          type:
          - string
          - "null"
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        make_ups_left:
          type: integer
          format: int32
          minimum: 0
        time_zone:
          type:
          - string
          - "null"
          description: The zone that is remembered for the user.
          examples:
          - Asia/Shanghai
        streak_expires_at:
          type:
          - string
          - "null"
          format: date-time
          description: >-
            When the next unsigned required day ends, freezes aside. Null with no streak,
            or no such day within a year.
        freezes:
          type:
          - integer
          - "null"
          format: int32
          description: How many the user holds. Null without `max_freezes`.
          minimum: 0
        week_streak:
          type:
          - integer
          - "null"
          format: int32
          description: Null without `days_per_week`.
          minimum: 0
        week_starts:
          $ref: "#/components/schemas/Weekday"
          description: The activity's, for a calendar.
        is_member:
          type: boolean
          description: True if the user is on the roster, on whatever dates.
    Terminal:
      type: object
      required:
      - serial
      - activity
      - allow_from
      - name
      - time_zone
      - since
      - last_seen
      - punches
      - rejected
      - problem
      - problem_cause
      properties:
        serial:
          type: string
          description: "A terminal's serial number: 1 to 64 ASCII letters, digits or signs."
          examples:
          - CKJG201960001
        activity:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
          examples:
          - sign
        allow_from:
          type: array
          items:
            type: string
            description: An IP address, or a CIDR range.
            examples:
            - "192.168.1.0/24"
        name:
          type:
          - string
          - "null"
        time_zone:
          type:
          - string
          - "null"
          description: Null for the activity's.
          examples:
          - Asia/Shanghai
        since:
          type:
          - string
          - "null"
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        last_seen:
          type:
          - string
          - "null"
          format: date-time
          description: To within a minute. Null until it has called.
        punches:
          type: integer
          format: int64
          description: Lines that were taken. One that is sent again does not count again.
          minimum: 0
        rejected:
          type: integer
          format: int64
          description: Lines that could not count when they came.
          minimum: 0
        problem:
          type:
          - string
          - "null"
          description: >-
            What keeps its punches from being recorded, and what to change. Null if nothing
            does.
        problem_cause:
          type:
          - string
          - "null"
          description: "A stable name for `problem`: `terminal_in_access_mode` or `too_many_rejected_lines`."
    TerminalList:
      type: object
      required:
      - terminals
      properties:
        terminals:
          type: array
          items:
            $ref: "#/components/schemas/Terminal"
    TerminalUpdate:
      type: object
      description: An optional field that is left out is kept, and null clears it.
      required:
      - activity
      - allow_from
      properties:
        activity:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
          examples:
          - sign
        allow_from:
          type: array
          items:
            type: string
            description: An IP address, or a CIDR range.
            examples:
            - "192.168.1.0/24"
          description: The addresses that the terminal calls from. It cannot be empty.
        name:
          type:
          - string
          - "null"
        time_zone:
          type:
          - string
          - "null"
          description: The zone of its clock. By default, the activity's.
          examples:
          - Asia/Shanghai
        since:
          type:
          - string
          - "null"
          description: >-
            Punches of earlier days are rejected. Without it, those from over a year before
            the terminal was added are.
          examples:
          - "2025-01-15"
      additionalProperties: false
    TestClock:
      type: object
      required:
      - now
      properties:
        now:
          type: string
          format: date-time
          example: "2025-01-16T09:00:00Z"
      additionalProperties: false
    TokenIssuer:
      type: object
      required:
      - name
      - issuer
      - audience
      - activities
      - user_claim
      - jwks_url
      - last_error
      properties:
        name:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
          examples:
          - sign
        issuer:
          type: string
        audience:
          type: string
        activities:
          type: array
          items:
            type: string
            description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
            examples:
            - sign
        user_claim:
          type: string
        jwks_url:
          type:
          - string
          - "null"
          description: Null if it has a secret.
        last_error:
          type:
          - string
          - "null"
          description: Why this replica's last fetch of its keys has failed.
    TokenIssuerList:
      type: object
      required:
      - issuers
      properties:
        issuers:
          type: array
          items:
            $ref: "#/components/schemas/TokenIssuer"
    TokenIssuerRequest:
      type: object
      description: It replaces the issuer whole, and has either `jwks_url` or `secret`.
      required:
      - issuer
      - audience
      - activities
      properties:
        issuer:
          type: string
          description: What its tokens have as `iss`.
        audience:
          type: string
          description: What they have as `aud`, or among it.
        activities:
          type: array
          items:
            type: string
            description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
            examples:
            - sign
          description: Those that its tokens reach.
        user_claim:
          type:
          - string
          - "null"
          description: The claim that has the user's id. By default, `sub`.
        jwks_url:
          type:
          - string
          - "null"
          description: Where it publishes its keys.
        secret:
          type:
          - string
          - "null"
          description: For HS256, with at least 32 bytes. It is never shown again.
      additionalProperties: false
    Trend:
      type: object
      required:
      - periods
      properties:
        periods:
          type: array
          items:
            $ref: "#/components/schemas/TrendRow"
    TrendRow:
      type: object
      required:
      - start
      - complete
      - active
      - first_time
      - returning
      - resurrected
      - dormant
      properties:
        start:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        complete:
          type: boolean
          description: False for a period that ends today or later.
        active:
          type: integer
          format: int64
          minimum: 0
        first_time:
          type: integer
          format: int64
          description: Their first sign-in ever is in this period.
          minimum: 0
        returning:
          type: integer
          format: int64
          description: Active in the period before too.
          minimum: 0
        resurrected:
          type: integer
          format: int64
          description: The rest of `active`.
          minimum: 0
        dormant:
          type: integer
          format: int64
          description: Active in the period before, and not in this.
          minimum: 0
    UndoRequest:
      type: object
      properties:
        reason:
          type:
          - string
          - "null"
          description: For the audit trail.
      additionalProperties: false
    Undone:
      type: object
      properties:
        audit_id:
          type:
          - string
          - "null"
          description: The undo's own entry. Null in a repeat.
      required:
      - audit_id
    UserActivity:
      type: object
      required:
      - activity
      - summary
      - member
      - days
      - exceptions
      - grants
      - orders
      - audit
      - feed
      properties:
        activity:
          type: string
          description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
          examples:
          - sign
        summary:
          $ref: "#/components/schemas/Summary"
        member:
          oneOf:
          - $ref: "#/components/schemas/Member"
          - type: "null"
        days:
          type: array
          items:
            $ref: "#/components/schemas/DayRow"
          description: Each day on which anything is recorded.
        exceptions:
          type: array
          items:
            $ref: "#/components/schemas/Exception"
          description: Among them are the punches that are held, and so on no day.
        grants:
          type: array
          items:
            $ref: "#/components/schemas/DatedGrant"
        orders:
          type: array
          items:
            $ref: "#/components/schemas/KeptOrder"
        audit:
          type: array
          items:
            $ref: "#/components/schemas/AuditEntry"
          description: Newest first.
        feed:
          type: array
          items:
            $ref: "#/components/schemas/FeedEntry"
    UserData:
      type: object
      required:
      - user
      - merged_ids
      - activities
      - bitmaps
      - keys
      - sent_lines
      - rejected_lines
      properties:
        user:
          type: string
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        merged_ids:
          type: array
          items:
            type: string
            description: "A user id: 1 to 128 bytes, compared exactly."
            examples:
            - "42"
          description: The ids that were merged into this one.
        activities:
          type: array
          items:
            $ref: "#/components/schemas/UserActivity"
          description: Those that hold anything about the user.
        bitmaps:
          type: array
          items:
            type: string
          description: >-
            The names of the bitmaps and the plain Redis keys in which the user's bit is
            set.
        keys:
          type: array
          items:
            $ref: "#/components/schemas/ApiKey"
        sent_lines:
          type: array
          items:
            $ref: "#/components/schemas/SentLine"
          description: >-
            The lines that terminals have sent under the user's id, or under a badge while
            it was theirs.
        rejected_lines:
          type: array
          items:
            $ref: "#/components/schemas/UserRejectedLine"
    UserList:
      type: object
      description: >-
        Numeric ids come first, ascending, and then the others in a stable order.
        Scattered ones count among the others.
      required:
      - count
      - users
      - next
      properties:
        count:
          type: integer
          format: int64
          description: The size of the whole set.
          minimum: 0
        users:
          type: array
          items:
            type: string
            description: "A user id: 1 to 128 bytes, compared exactly."
            examples:
            - "42"
        next:
          type:
          - string
          - "null"
          description: Pass it as `after` for the next page. Null on the last.
    UserProfile:
      type: object
      description: A field that is left out is kept.
      required:
      - user
      properties:
        user:
          type: string
          description: "A user id: 1 to 128 bytes, compared exactly."
          examples:
          - "42"
        time_zone:
          type:
          - string
          - "null"
          description: Null forgets the user's own.
          examples:
          - Asia/Shanghai
        freezes:
          type:
          - integer
          - "null"
          format: int32
          description: How many they hold, up to `max_freezes`.
          minimum: 0
      additionalProperties: false
    UserQuery:
      type: object
      required:
      - set
      properties:
        set:
          $ref: "#/components/schemas/UserSet"
        limit:
          type:
          - integer
          - "null"
          description: "The most users to answer: 1,000 if left out, and 100,000 at most. 0 gives the count alone."
          minimum: 0
        after:
          type:
          - string
          - "null"
          description: The `next` of the page before.
      additionalProperties: false
    UserRank:
      type: object
      required:
      - value
      - rank
      - of
      properties:
        value:
          type: integer
          format: int32
          description: It is 0 for a user outside the segment.
          minimum: 0
        rank:
          type:
          - integer
          - "null"
          format: int64
          description: "1 more than the number of users with a higher value. Null if the value is 0."
          minimum: 0
        of:
          type: integer
          format: int64
          description: How many users have a value above 0.
          minimum: 0
    UserRejectedLine:
      type: object
      required:
      - terminal
      - line
      - received_at
      - reason
      properties:
        terminal:
          type: string
          description: "A terminal's serial number: 1 to 64 ASCII letters, digits or signs."
          examples:
          - CKJG201960001
        line:
          type: string
        received_at:
          type:
          - string
          - "null"
          format: date-time
        reason:
          type: string
    UserSet:
      type: object
      description: "A set of users: exactly one of these fields. Null and `[]` count as absent."
      properties:
        days:
          oneOf:
          - $ref: "#/components/schemas/DaysSet"
          - type: "null"
        streak:
          oneOf:
          - $ref: "#/components/schemas/StreakSet"
          - type: "null"
        at_risk:
          oneOf:
          - $ref: "#/components/schemas/AtRiskSet"
          - type: "null"
        first_day:
          oneOf:
          - $ref: "#/components/schemas/FirstDaySet"
          - type: "null"
        roster:
          oneOf:
          - $ref: "#/components/schemas/RosterSet"
          - type: "null"
        bitmap:
          type:
          - string
          - "null"
          description: A named bitmap. A missing one is a 404, so that a typo cannot pass for zero.
          examples:
          - sign
        range:
          oneOf:
          - $ref: "#/components/schemas/RangeSet"
          - type: "null"
        and:
          type:
          - array
          - "null"
          items:
            $ref: "#/components/schemas/UserSet"
        or:
          type:
          - array
          - "null"
          items:
            $ref: "#/components/schemas/UserSet"
        xor:
          type:
          - array
          - "null"
          items:
            $ref: "#/components/schemas/UserSet"
          description: In an odd number of the sets.
        minus:
          type:
          - array
          - "null"
          items:
            $ref: "#/components/schemas/UserSet"
          description: In the first set, and in no other.
      additionalProperties: false
    UsersByDays:
      type: object
      required:
      - days
      - users
      properties:
        days:
          type: integer
          format: int32
          minimum: 0
        users:
          type: integer
          format: int64
          description: How many users signed in on exactly that many days.
          minimum: 0
    UsersMerged:
      type: object
      description: Where the other user was found. Both are 0 for a repeat.
      required:
      - activities
      - bitmaps
      properties:
        activities:
          type: integer
          minimum: 0
        bitmaps:
          type: integer
          minimum: 0
    Verification:
      type: object
      required:
      - ok
      - mismatches
      properties:
        ok:
          type: boolean
        mismatches:
          type: array
          items:
            $ref: "#/components/schemas/Mismatch"
    Webhook:
      type: object
      required:
      - id
      - url
      - types
      - state
      - behind
      - behind_since
      - last_error
      properties:
        id:
          type: string
        url:
          type: string
        types:
          type: array
          items:
            type: string
        state:
          type: string
          description: |-
            `active`, `failing` while a message is tried again, `gone` after a 410, or `fell_behind` once the feed has dropped
            what it lacks. The last two are for good.
        behind:
          type: integer
          description: The entries that it has yet to get, counted up to 10,000.
          minimum: 0
        behind_since:
          type:
          - string
          - "null"
          format: date-time
          description: The time of the first of those.
        last_error:
          type:
          - string
          - "null"
          description: Null once a message has got through.
    WebhookList:
      type: object
      required:
      - webhooks
      properties:
        webhooks:
          type: array
          items:
            $ref: "#/components/schemas/Webhook"
          description: From the oldest on.
    WebhookRequest:
      type: object
      required:
      - url
      properties:
        url:
          type: string
        types:
          type:
          - array
          - "null"
          items:
            type: string
          description: The types of the feed's entries that it gets. By default, all.
      additionalProperties: false
    WebhookWithSecret:
      type: object
      properties:
        id:
          type: string
        url:
          type: string
        types:
          type: array
          items:
            type: string
        state:
          type: string
          description: |-
            `active`, `failing` while a message is tried again, `gone` after a 410, or `fell_behind` once the feed has dropped
            what it lacks. The last two are for good.
        behind:
          type: integer
          description: The entries that it has yet to get, counted up to 10,000.
          minimum: 0
        behind_since:
          type:
          - string
          - "null"
          format: date-time
          description: The time of the first of those.
        last_error:
          type:
          - string
          - "null"
          description: Null once a message has got through.
        secret:
          type: string
          description: It signs the messages, and is shown this once.
      required:
      - id
      - url
      - types
      - state
      - behind
      - behind_since
      - last_error
      - secret
    Weekday:
      type: string
      enum:
      - mon
      - tue
      - wed
      - thu
      - fri
      - sat
      - sun
    Workspace:
      type: object
      required:
      - name
      - database
      - place
      - max_memory_bytes
      - memory_bytes
      - size_bytes
      properties:
        name:
          type: string
          description: "A workspace's name: 1 to 40 of `a-z 0-9 -`."
          examples:
          - chess
        database:
          type: string
          description: "`main`, or a name from `--extra-database`."
        place:
          type:
          - string
          - "null"
          description: The name of its schema, or of its file without `.db`. Null for `default`.
        max_memory_bytes:
          type: integer
          format: int64
          minimum: 0
        memory_bytes:
          type:
          - integer
          - "null"
          format: int64
          description: An estimate. Null unless this replica has it open.
          minimum: 0
        size_bytes:
          type:
          - integer
          - "null"
          format: int64
          description: On disk. Only the list has it, and only for a database that answers.
          minimum: 0
    WorkspaceList:
      type: object
      required:
      - workspaces
      properties:
        workspaces:
          type: array
          items:
            $ref: "#/components/schemas/Workspace"
          description: "`default` first, and then by name."
    WorkspaceMove:
      type: object
      required:
      - database
      properties:
        database:
          type: string
      additionalProperties: false
    WorkspaceUpdate:
      type: object
      description: A field that is left out is kept.
      properties:
        database:
          type:
          - string
          - "null"
          description: "For a new one: `main`, which is the default, or a name from `--extra-database`."
        max_memory:
          type:
          - string
          - "null"
          description: Such as `512MiB`. With null, or at first, it is a quarter of `--max-memory`.
      additionalProperties: false
    Problem:
      type: object
      properties:
        cause:
          type: string
          description: A stable name for this one message. Later releases may add others.
          example: unknown_zone
        field:
          type:
          - string
          - "null"
          description: >-
            The parameter, or the place in the body, such as `rewards[1].reaches`. For a
            file, a parameter that may fix it.
          example: time_zone
        params:
          type: object
          description: >-
            The values that the message speaks of, as they were sent. A text is cut after
            256 characters.
          additionalProperties: {}
          propertyNames:
            type: string
          example:
            value: Mars/Base
        detail:
          type: string
          description: The message in English, for people. Its wording may change.
          example: "time_zone: `Mars/Base` is not a time zone: use an IANA name such as Asia/Shanghai or UTC"
        status:
          type: integer
          format: int32
          example: 400
          minimum: 0
        code:
          type: string
          description: |-
            A stable name for the kind of problem, which `cause` refines. Later releases may add others.

            400 `invalid_request`. 401 `unauthorized`. 403 `forbidden`. 404 `unknown_activity`, `unknown_bitmap`, `unknown_workspace`, `not_found`.
            405 `method_not_allowed`. 408 `timeout`. 409 `not_empty`, `wrong_day`, `future_day`, `make_up_not_allowed`,
            `make_up_quota_used`, `already_signed`, `order_conflict`, `freezes_full`, `feed_off`, `not_a_member`, `period_locked`, `cannot_undo`,
            `changes_the_past`, `no_admin_key`, `bitmap_in_use`.
            410 `cursor_expired`. 412 `precondition_failed`. 413 `too_large`. 415 `unsupported_media_type`. 422 `bad_rows`, `ambiguous_date`,
            `bad_encoding`, `unknown_columns`, `not_numeric`, and the code of an import's doubt.
            429 `too_many_requests`. 500 `internal`. 503 `overloaded`, `storage_unavailable`.
            507 `memory_full`.
          example: invalid_request
        title:
          type: string
          example: Bad Request
        bad_rows:
          type: array
          items:
            $ref: "#/components/schemas/BadRow"
          description: With the code `bad_rows`, the first 1,000 of them.
      required:
      - status
      - code
      - title
      - cause
      - field
      - params
      - detail
  responses:
    Problem:
      description: The request was refused, or failed.
      headers:
        Retry-After:
          description: "With a 429 or a 503: the seconds to wait."
          schema:
            type: integer
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: >-
        Needed once any key is set. `x-key` names the least of `read`, `write` and
        `admin` that an operation takes. Stored keys can have other roles, and restrictions.
        A stored key selects its workspace. With an admin key of the flags, or with no
        keys set, the header `Daybit-Workspace` does.
