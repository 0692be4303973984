import daybit.ApiClient;
import daybit.ApiException;
import daybit.api.ActivitiesApi;
import daybit.api.CountingApi;
import daybit.api.DataApi;
import daybit.api.SigningApi;
import daybit.model.Activity;
import daybit.model.ActivityUpdate;
import daybit.model.DaysSet;
import daybit.model.MakeUpRequest;
import daybit.model.Problem;
import daybit.model.SignInResult;
import daybit.model.Summary;
import daybit.model.UserQuery;
import daybit.model.UserSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Uses the generated Java client on the service at DAYBIT_URL, whose clock says 2025-01-15T09:30:00Z. */
final class JavaClient {
    private static final String ACTIVITY = "java";

    private final ApiClient client = new ApiClient().setBasePath(System.getenv("DAYBIT_URL"));
    private final ActivitiesApi activities = new ActivitiesApi(client);
    private final SigningApi signing = new SigningApi(client);
    private final DataApi data = new DataApi(client);

    private interface Test {
        void run() throws ApiException, IOException;
    }

    public static void main(String[] arguments) throws ApiException, IOException {
        new JavaClient().runAll();
    }

    private void runAll() throws ApiException, IOException {
        client.setBearerToken(System.getenv("DAYBIT_KEY"));
        List<Test> tests = List.of(
                this::aSignInShowsInTheSummary,
                this::anExportArrivesAsCsv,
                this::aRawDayArrivesBitForBit,
                this::aRefusalCarriesItsCode,
                this::aChangeOfOneSettingKeepsTheOthers);
        for (Test test : tests) {
            update(new ActivityUpdate().holidays(List.of("2025-01-14")));
            test.run();
            activities.deleteActivity(ACTIVITY);
        }
        System.out.println(tests.size() + " passed, 0 failed");
    }

    private void aSignInShowsInTheSummary() throws ApiException {
        SignInResult first = signing.signIn(ACTIVITY, "李/007", null);
        equal(List.of(first.getUser(), first.getFirst(), first.getRank()), List.of("李/007", true, 1L));
        SignInResult again = signing.signIn(ACTIVITY, "李/007", null);
        equal(again.getFirst(), false);
        equal(again.getRank(), null);
        Summary summary = signing.getUser(ACTIVITY, "李/007", null);
        equal(List.of(summary.getStreak(), summary.getLastDay()), List.of(1, "2025-01-15"));
    }

    private void anExportArrivesAsCsv() throws ApiException {
        signing.signIn(ACTIVITY, "李", null);
        String csv = data.exportSignIns(ACTIVITY, null, null, null, null);
        equal(csv, "user,day,status,late,made_up\n李,2025-01-15,signed,false,false\n");
    }

    private void aRawDayArrivesBitForBit() throws ApiException, IOException {
        // These are not UTF-8, so they would not survive being sent as text.
        byte[] bits = {(byte) 0x80, 0x00, (byte) 0xc1};
        Path upload = Files.write(Files.createTempFile("day", null), bits);
        equal(data.addDayRaw(ACTIVITY, "2025-01-13", upload.toFile(), null).getCount(), 4L);

        UserSet day = new UserSet().days(new DaysSet().activity(ACTIVITY).from("2025-01-13"));
        equal(new CountingApi(client).queryUsers(new UserQuery().set(day)).getUsers(), List.of("0", "16", "17", "23"));
        Path download = data.getDayRaw(ACTIVITY, "2025-01-13", null).toPath();
        equal(Arrays.toString(Files.readAllBytes(download)), Arrays.toString(bits));
    }

    private void aRefusalCarriesItsCode() throws IOException {
        try {
            signing.makeUp(ACTIVITY, "42", new MakeUpRequest().day("2024-01-01"));
            throw new AssertionError("the make-up was not refused");
        } catch (ApiException refusal) {
            Problem problem = client.getObjectMapper().readValue(refusal.getResponseBody(), Problem.class);
            equal(List.of(problem.getStatus(), problem.getCode()), List.of(409, "make_up_not_allowed"));
        }
    }

    private void aChangeOfOneSettingKeepsTheOthers() throws ApiException {
        Activity changed = update(new ActivityUpdate().keepDays(400));
        equal(changed.getKeepDays(), 400);
        equal(changed.getHolidays(), List.of("2025-01-14"));
    }

    private Activity update(ActivityUpdate update) throws ApiException {
        return activities.putActivity(ACTIVITY, update, null, null, null, null, null, null);
    }

    private static void equal(Object got, Object wanted) {
        if (!Objects.equals(got, wanted)) {
            throw new AssertionError("got " + got + ", wanted " + wanted);
        }
    }
}
