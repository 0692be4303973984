openapi: "3.1.0"
info:
  title: daybit
  version: "0.1.0"
  description: "A sign-in and attendance service: one bit for each user and day, and nothing acknowledged is ever lost. Bodies are JSON whatever their `Content-Type`, and an absent body is `{}`. An unknown field or parameter is a 400. Every error is `application/problem+json` with a stable `code`."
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
- name: counting
  description: Exact counts, lists and reports over many users.
- name: data
  description: Files in and out, backup and erasure.
- name: classic
  description: The routes of the usual Redis sign-in controller. They act on `sign`.
- name: operations
  description: Health, metrics and the test clock.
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
      operationId: get_metrics
      responses:
        "200":
          content:
            text/plain:
              schema:
                type: string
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
      operationId: check_ready
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Empty"
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - operations
      parameters: []
      security: []
  /redis/bit/init:
    get:
      summary: Fill an empty history with demo data
      description: |-
        From January 1 to yesterday: user 1 on every day, and users 2 to 5 on about half.
        409 `not_empty` if `sign` has any sign-in before today.
      operationId: classic_init
      responses:
        "200":
          content:
            text/plain:
              schema:
                type: string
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
      description: "An id that is all digits is read as a number here: `007` is `7`."
      operationId: classic_sign
      responses:
        "200":
          content:
            text/plain:
              schema:
                type: string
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
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Activity"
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
      description: >-
        No recorded day moves or changes. What is required, and so absences and
        streaks, follows the current calendar.
      operationId: put_activity
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/ActivityUpdate"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Activity"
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
      x-key: admin
    delete:
      summary: Delete an activity with its days, roster and audit trail
      description: "`sign` is emptied, and stays with its settings."
      operationId: delete_activity
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Empty"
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
      x-key: admin
  "/v1/activities/{activity}/days/{day}/raw":
    get:
      summary: Download who signed in on a day
      description: 422 `not_numeric` if any of them has an id that is not a number below 2^32.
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
        example: "2025-01-15"
      - name: format
        in: query
        required: false
        schema:
          type: string
          description: "`redis` is the string that Redis's `GET` returns, and `roaring` the portable format of the Roaring libraries."
          enum:
          - redis
          - roaring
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
        example: "2025-01-15"
      - name: format
        in: query
        required: false
        schema:
          type: string
          description: "`redis` is the string that Redis's `GET` returns, and `roaring` the portable format of the Roaring libraries."
          enum:
          - redis
          - roaring
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The bytes of a file.
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Count"
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - data
      x-key: admin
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
  "/v1/activities/{activity}/sign-ins":
    post:
      summary: Record many sign-ins
      description: All or nothing, safe to repeat, and no reward. Corrected days are left alone.
      operationId: add_sign_ins
      requestBody:
        content:
          application/json:
            schema:
              $ref: "#/components/schemas/BulkSignIns"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/MergeCounts"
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
  "/v1/activities/{activity}/stats":
    get:
      summary: Count the users of today, the last 7 and 30 days, and this month
      description: It takes the same time however many users there are.
      operationId: get_stats
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Stats"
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
          examples:
          - Asia/Shanghai
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Summary"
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
          examples:
          - "2025-01-15"
      - name: to
        in: query
        description: >-
          By default, the last day of this month, or of the month that holds `from` if
          that is later.
        required: false
        schema:
          type: string
          description: A day, as `YYYY-MM-DD`, `YYYYMMDD` or `today`.
          examples:
          - "2025-01-15"
      - name: time_zone
        in: query
        description: The user's own zone, which decides their today.
        required: false
        schema:
          type: string
          description: An IANA time zone.
          examples:
          - Asia/Shanghai
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Calendar"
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
        example: "2025-01-15"
      - name: time_zone
        in: query
        description: The user's own zone, which decides their today.
        required: false
        schema:
          type: string
          description: An IANA time zone.
          examples:
          - Asia/Shanghai
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DayRow"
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
      description: >-
        There is no window, quota or reward, and later uploads leave the day alone. A
        future day can only be excused.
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
        example: "42"
      - name: day
        in: path
        required: true
        description: "`YYYY-MM-DD`, `YYYYMMDD` or `today`."
        schema:
          type: string
        example: "2025-01-15"
      requestBody:
        content:
          application/json:
            schema:
              oneOf:
              - $ref: "#/components/schemas/DayCorrection"
              - type: "null"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DayRow"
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
      description: >-
        It is then not signed, excused, late or made up, and later uploads leave it
        alone.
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
        example: "42"
      - name: day
        in: path
        required: true
        description: "`YYYY-MM-DD`, `YYYYMMDD` or `today`."
        schema:
          type: string
        example: "2025-01-15"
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
                $ref: "#/components/schemas/DayRow"
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - signing
      x-key: admin
  "/v1/activities/{activity}/users/{user}/make-up":
    post:
      summary: Make up a missed day
      description: "Checked in this order: already signed (`first` is false, at no cost), future, window, quota."
      operationId: make_up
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
              $ref: "#/components/schemas/MakeUpRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SignInResult"
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - signing
      x-key: write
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
              oneOf:
              - $ref: "#/components/schemas/SignInRequest"
              - type: "null"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/SignInResult"
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - signing
      x-key: write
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
        example: vip
      - name: format
        in: query
        required: false
        schema:
          type: string
          description: "`redis` is the string that Redis's `GET` returns, and `roaring` the portable format of the Roaring libraries."
          enum:
          - redis
          - roaring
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
        example: vip
      - name: format
        in: query
        required: false
        schema:
          type: string
          description: "`redis` is the string that Redis's `GET` returns, and `roaring` the portable format of the Roaring libraries."
          enum:
          - redis
          - roaring
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
              description: The bytes of a file.
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Count"
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - data
      x-key: write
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
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - operations
      parameters: []
      x-key: read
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
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Empty"
          description: Success.
        4XX:
          $ref: "#/components/responses/Problem"
        5XX:
          $ref: "#/components/responses/Problem"
      tags:
      - operations
      parameters: []
      x-key: admin
components:
  schemas:
    Activity:
      allOf:
      - $ref: "#/components/schemas/Settings"
      - type: object
        required:
        - name
        properties:
          name:
            type: string
            description: "A name: 1 to 64 of `A-Z a-z 0-9 _ - . :`, not starting with a dot."
            examples:
            - sign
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
      description: >-
        A field that is left out is kept. Null clears `late_after` and `keep_days`, and
        keeps any other field.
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
          - 09:00
        late_after:
          type:
          - string
          - "null"
          description: A time on the wall clock, as `HH:MM` or `HH:MM:SS`.
          examples:
          - 09:00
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
      additionalProperties: false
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
    DayCorrection:
      type: object
      properties:
        status:
          oneOf:
          - $ref: "#/components/schemas/CorrectedStatus"
            description: "`signed` if left out."
          - type: "null"
        late:
          type:
          - boolean
          - "null"
          description: If left out, a recorded late mark stays.
        reason:
          type:
          - string
          - "null"
          description: For the audit trail.
      additionalProperties: false
    DayRow:
      type: object
      required:
      - day
      - status
      - late
      - made_up
      - rewards
      properties:
        day:
          type: string
          description: A day, as `YYYY-MM-DD`.
          examples:
          - "2025-01-15"
        status:
          type: string
          description: "`signed`, `excused`, `off`, `absent` or `pending`. Later releases may add others."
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
    Empty:
      type: object
      description: An object with no fields.
      additionalProperties: false
    Grant:
      type: object
      required:
      - id
      - name
      - is_new
      properties:
        id:
          type: string
          description: "Unique and stable: pay out by it."
          example: 5f0c1e0b7a3d4c6e9b8a7f6e5d4c3b2a
        name:
          type: string
          example: week
        is_new:
          type: boolean
          description: True if this call granted it.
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
      additionalProperties: false
    MakeUpRule:
      type: object
      required:
      - window_days
      - per_month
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
      additionalProperties: false
    Measure:
      type: string
      description: What a reward counts.
      enum:
      - streak
      - month_days
      - total_days
    MergeCounts:
      type: object
      description: Distinct user-days.
      required:
      - added
      - already
      - kept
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
          description: User-days left alone because they were corrected.
          minimum: 0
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
    Reward:
      type: object
      required:
      - name
      - when
      - reaches
      - once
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
    RewardUpdate:
      type: object
      required:
      - name
      - when
      - reaches
      properties:
        name:
          type: string
        when:
          $ref: "#/components/schemas/Measure"
        reaches:
          type: integer
          format: int32
          description: The first threshold.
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
      additionalProperties: false
    ServiceInfo:
      type: object
      required:
      - version
      - scope
      - now
      properties:
        version:
          type: string
          example: "0.1.0"
        scope:
          type: string
          description: "What the caller may do: `read`, `write` or `admin`. With no keys set, it is `admin`."
          example: admin
        now:
          type: string
          format: date-time
          description: The service's clock.
          example: "2025-01-15T09:30:00Z"
    Settings:
      type: object
      description: The journal stores these fields in this order.
      required:
      - time_zone
      - day_starts_at
      - workdays
      - holidays
      - extra_workdays
      - make_up
      - rewards
      properties:
        time_zone:
          type: string
          description: An IANA time zone.
          examples:
          - Asia/Shanghai
        day_starts_at:
          type: string
          description: Before this time on the wall clock, it is still the day before.
          examples:
          - 09:00
        late_after:
          type:
          - string
          - "null"
          description: A first punch after this time is late.
          examples:
          - 09:00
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
          description: 409 `wrong_day` unless this is today, so that a retry cannot slip past midnight.
          examples:
          - "2025-01-15"
      additionalProperties: false
    SignInResult:
      type: object
      required:
      - user
      - day
      - first
      - late
      - streak
      - rewards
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
          description: If `first`, the user's place on that day. 1 is the earliest.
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
      - make_ups_left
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
    Problem:
      type: object
      required:
      - status
      - code
      - title
      - detail
      properties:
        status:
          type: integer
          format: int32
          example: 404
          minimum: 0
        code:
          type: string
          description: A stable name for the cause. Later releases may add others.
          example: unknown_activity
        title:
          type: string
          example: Not Found
        detail:
          type: string
          description: The cause, in words.
          example: there is no activity `sing`
  responses:
    Problem:
      description: The request was refused, or failed.
      content:
        application/problem+json:
          schema:
            $ref: "#/components/schemas/Problem"
  securitySchemes:
    key:
      type: http
      scheme: bearer
      description: >-
        Needed once any key is set. `x-key` names the least kind that an operation
        takes.
