package redact

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPathsAndIDsGo(t *testing.T) {
	for text, want := range map[string]string{
		`trace = "/home/o'neil/My Data/Doe, J/load.csv"`:      `trace = "load.csv"`,
		`trace = "C:\\Users\\ada\\load.csv"`:                  `trace = "load.csv"`,
		`trace = '\\server\share\load.csv'`:                   `trace = 'load.csv'`,
		`demand.trace=/a/load.csv,D:/b/load.csv,rel/c`:        `demand.trace=load.csv,folder-2/load.csv,rel/c`,
		"see ~/notes/plan.md or (/etc/x)":                     "see plan.md or (x)",
		"is /healthz up in zone 1 and/or 2?":                  "is /healthz up in zone 1 and/or 2?",
		"`/home/a/y.csv`, trace:/a,b/year=1/t.csv “/top.csv”": "`y.csv`, trace:t.csv “top.csv”",
		"web in 0F8FAD5B-d9cb-469f-a165-70867728950e":         "web in ID1",
		"50/50, requests /s, this / that, Europe/Berlin":      "50/50, requests /s, this / that, Europe/Berlin",
		`https://example.org/a/b ../up "\u0007 \"x\""`:        `https://example.org/a/b ../up "\u0007 \"x\""`,
		`name = "say \"a\" and \"b\"\nthen \tc\nd.e"`:         `name = "say \"a\" and \"b\"\nthen \tc\nd.e"`,
	} {
		if got := Copy(text); got != want || Copy(got) != got {
			t.Errorf("%s becomes %s", text, got)
		}
	}
}

func TestEveryStringIsReachedAndTheOriginalIsLeftAlone(t *testing.T) {
	type nest struct {
		Next  *nest
		Names map[string]any
	}
	build := func(a, b string) nest { return nest{Next: &nest{Names: map[string]any{a: []any{b, 1}}}} }
	original := build("/a/x", "/b/x")
	if diff := cmp.Diff([]nest{build("x", "folder-2/x"), build("/a/x", "/b/x")}, []nest{Copy(original), original}); diff != "" {
		t.Error(diff)
	}
}
