// Uses the generated Go client on the service at DAYBIT_URL, whose clock says 2025-01-15T09:30:00Z.
package clients

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"clients/daybit"
)

const activity = "go"

// connect gives a client, and a new activity that ends with the test.
func connect(t *testing.T) *daybit.APIClient {
	config := daybit.NewConfiguration()
	config.Servers = daybit.ServerConfigurations{{URL: os.Getenv("DAYBIT_URL")}}
	config.AddDefaultHeader("Authorization", "Bearer "+os.Getenv("DAYBIT_KEY"))
	client := daybit.NewAPIClient(config)
	settings := daybit.ActivityUpdate{Holidays: []string{"2025-01-14"}}
	must(client.ActivitiesAPI.PutActivity(t.Context(), activity).ActivityUpdate(settings).Execute())
	t.Cleanup(func() { must(client.ActivitiesAPI.DeleteActivity(context.Background(), activity).Execute()) })
	return client
}

func must[T any](reply T, _ *http.Response, err error) T {
	if err != nil {
		panic(err)
	}
	return reply
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func TestASignInShowsInTheSummary(t *testing.T) {
	signing := connect(t).SigningAPI
	first := must(signing.SignIn(t.Context(), activity, "李/007").Execute())
	equal(t, []any{first.User, first.Day, first.First, first.GetRank()}, []any{"李/007", "2025-01-15", true, int64(1)})
	again := must(signing.SignIn(t.Context(), activity, "李/007").Execute())
	equal(t, []any{again.First, again.Rank.Get() == nil}, []any{false, true})
	summary := must(signing.GetUser(t.Context(), activity, "李/007").Execute())
	equal(t, []any{summary.SignedToday, summary.Streak, summary.GetLastDay()}, []any{true, int32(1), "2025-01-15"})
}

func TestAnExportArrivesAsCSV(t *testing.T) {
	client := connect(t)
	must(client.SigningAPI.SignIn(t.Context(), activity, "李").Execute())
	csv := must(client.DataAPI.ExportSignIns(t.Context(), activity).Execute())
	equal(t, csv, "user,day,status,late,made_up\n李,2025-01-15,signed,false,false\n")
}

func TestARawDayArrivesBitForBit(t *testing.T) {
	client := connect(t)
	// These are not UTF-8, so they would not survive being sent as text.
	bits := []byte{0x80, 0x00, 0xc1}
	t.Setenv("TMPDIR", t.TempDir())
	path := filepath.Join(os.TempDir(), "day")
	equal(t, os.WriteFile(path, bits, 0o600), nil)
	upload, err := os.Open(path)
	equal(t, err, nil)
	defer upload.Close()
	equal(t, must(client.DataAPI.AddDayRaw(t.Context(), activity, "2025-01-13").Body(upload).Execute()).Count, 4)

	days := daybit.DaysSet{Activity: activity}
	days.SetFrom("2025-01-13")
	day := daybit.UserSet{}
	day.SetDays(days)
	found := must(client.CountingAPI.QueryUsers(t.Context()).UserQuery(daybit.UserQuery{Set: day}).Execute())
	equal(t, found.Users, []string{"0", "16", "17", "23"})
	download := must(client.DataAPI.GetDayRaw(t.Context(), activity, "2025-01-13").Execute())
	defer download.Close()
	stored, err := io.ReadAll(download)
	equal(t, err, nil)
	equal(t, stored, bits)
}

func TestARefusalCarriesItsCode(t *testing.T) {
	request := daybit.MakeUpRequest{Day: "2024-01-01"}
	_, _, err := connect(t).SigningAPI.MakeUp(t.Context(), activity, "42").MakeUpRequest(request).Execute()
	var refusal *daybit.GenericOpenAPIError
	if !errors.As(err, &refusal) {
		t.Fatalf("got %v, want a refusal", err)
	}
	problem := refusal.Model().(daybit.Problem)
	equal(t, []any{problem.Status, problem.Code}, []any{int32(409), "make_up_not_allowed"})
}

func TestAChangeOfOneSettingKeepsTheOthers(t *testing.T) {
	update := daybit.ActivityUpdate{}
	update.SetKeepDays(400)
	changed := must(connect(t).ActivitiesAPI.PutActivity(t.Context(), activity).ActivityUpdate(update).Execute())
	equal(t, changed.GetKeepDays(), 400)
	equal(t, changed.Holidays, []string{"2025-01-14"})
}

// laterRelease adds a field to every object of every reply.
type laterRelease struct{}

func (laterRelease) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var reply any
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
		return nil, err
	}
	addField(reply)
	body, err := json.Marshal(reply)
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return response, err
}

func addField(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			addField(item)
		}
	case map[string]any:
		for _, field := range value {
			addField(field)
		}
		value["added_later"] = true
	}
}

func TestAReplyMayHaveNewFields(t *testing.T) {
	client := connect(t)
	client.GetConfig().HTTPClient = &http.Client{Transport: laterRelease{}}
	signed := must(client.SigningAPI.SignIn(t.Context(), activity, "42").Execute())
	equal(t, []any{signed.First, signed.AdditionalProperties["added_later"]}, []any{true, true})

	// A stint is part of a request too, and requests refuse unknown fields.
	update := daybit.MemberUpdate{EarlierStints: []daybit.Stint{{Left: "2024-06-30"}}}
	update.SetJoined("2025-01-01")
	member := must(client.AttendanceAPI.PutMember(t.Context(), activity, "42").MemberUpdate(update).Execute())
	equal(t, member.EarlierStints[0].Left, "2024-06-30")
}
