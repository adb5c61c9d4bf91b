package trace

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"golang.org/x/text/encoding/unicode"
)

const (
	march13 = 1710288000
	clean   = "timestamp,value\n2024-03-13 00:00:00,1200.5\n2024-03-13 12:00:00,30\n2024-03-14 00:00:00,1000000\n"
)

func parse(text string, options Options) (*Series, error) {
	options.Location = cmp.Or(options.Location, time.UTC)
	return Parse([]byte(text), options)
}

func metrics(points string) string {
	return `{"interval": "12:00:00", "value": [{"name": {"value": "Requests"}, "timeseries": [{"data": [` + points + `]}]}]}`
}

func TestFilesAsPeopleSaveThemReadLikeACleanOne(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, text := range map[string]string{
		"clean":            clean,
		"BOM and CRLF":     "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16 with tabs": utf16,
		"no header":        strings.TrimSpace(strings.TrimPrefix(clean, "timestamp,value\n")),
		"titles and total": "Load report\nExported,2024-04-01\n\n" + clean + ",\nTotal,1001230.5\n",
		"German":           "sep=;\nZeit;Wert\n13.03.2024 00:00;1.200,5\n13.03.2024 12:00;30\n14.03.2024 00:00;1.000.000",
		"French":           "date;valeur\n13/03/2024 00:00;1\u202f200,5\n13/03/2024 12:00;30\n14/03/2024 00:00;1 000 000",
		"American":         "When,Load\n3/13/2024,\"1,200.5\"\n3/13/2024 12:00 PM,30\n3/14/2024 12:00 AM,\"1,000,000\"",
		"newest first":     "v,t\n1e6,2024-03-14T01:00:00+01:00\n30,2024-03-13T12:00:00Z\n1200.5,2024-03-13T00:00:00.000Z",
		"epoch":            "t,v\n1710288000,1200.5\n1710331200000,30\n1710374400.0,1000000",
		"date and time":    "day,time,host,v\n13-Mar-2024,00:00,a,1200.5\n13-Mar-2024,12:00,a,30\n14-Mar-2024,00:00,a,1000000",
		"gaps and repeats": clean + "\ntimestamp,value\n2024-03-14 00:00:00,1000000\n2024-03-14 12:00:00,\n2024-03-15 00:00:00,N/A",
		"Azure metrics": metrics(`{"timeStamp": "2024-03-13T00:00:00+00:00", "average": 1200.5, "total": null}, {"timeStamp": "2024-03-13T06:00:00Z"},
			{"timeStamp": "2024-03-13T12:00:00Z", "average": 30}, {"timeStamp": "2024-03-14T00:00:00Z", "average": 1e6}`),
		"Grafana":                     "Time,Zone,load\n2024-03-13 00:00,1,1.2005 K req/s\n2024-03-13 12:00,1,30 req/s\n2024-03-14 00:00,1,1 Mil req/s\n2024-03-14 12:00,1,undefined",
		"codes and addresses":         ",t,Port,peer,v\n0,2024-03-13 00:00,443,10.0.0.4,1'200.5 rps\n1,2024-03-13 12:00,443,10.0.0.4,30rps\n2,2024-03-14 00:00,443,10.0.0.4,1 Mio rps",
		"a named zone":                "Time (Asia/Tokyo),v\n2024-03-13 09:00,1200.5\n2024-03-13 21:00,30\n2024-03-14 09:00,1e6",
		"Kibana and Go":               "t;v\nMar 13, 2024 @ 00:00:00.000;1200.5\n2024-03-13 13:00:00 +0100 CET;30\n2024-03-14;1e6",
		"another zone in the heading": "Time (UTC+02:00),v\n2024-03-13 02:00,1200.5\n2024-03-13 14:00,30\n2024-03-14 02:00,1e6",
		"Prometheus":                  `{"data": {"result": [{"metric": {"job": "a"}, "values": [[1710288000, "1200.5"], [1710331200, "30"], [1710374400, "1e6"], [1710417600, "NaN"]]}]}}`,
	} {
		s, err := parse(text, Options{})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if !slices.Equal(s.Unix, []int64{march13, march13 + 43200, march13 + 86400}) || !slices.Equal(s.Values, []float64{1200.5, 30, 1e6}) || s.Interval != 43200 {
			t.Errorf("%s: got %+v", name, s)
		}
	}
}

func TestWhatIsAmbiguousNamesTheKeyThatSettlesIt(t *testing.T) {
	for key, c := range map[string]struct {
		text    string
		options Options
		want    string
	}{
		"date_order":  {"03/04/2024,1\n04/04/2024,2", Options{DateOrder: DayFirst}, "[1 2] 86400"},
		"decimal":     {"2024-01-01;1,234\n2024-01-02;2,500", Options{Decimal: '.'}, "[1234 2500] 86400"},
		"add decimal": {"t,v\n2024-01-01,980\n2024-01-02,1.021", Options{Decimal: ','}, "[980 1021] 86400"},
		`"sum"`:       {byHost, Options{Combine: SumSeries}, "[11 22 33] 3600"},
		"set column":  {byHost, Options{Column: "b"}, "[10 20 30] 3600"},
		`"count"`:     {"t,bytes\n2024-01-01 09:00:01.2,7\n2024-01-01 09:00:03.9,8\n2024-01-01 09:00:41.0,7\n2024-01-01 09:02:02.5,9", Options{Combine: CountRows}, "[3 0 1] 60"},
		"comma":       {"t\tv\n2024-01-01\t3.150\n2024-01-02\t2.475", Options{Decimal: ','}, "[3150 2475] 86400"},
		"time_zone":   {"TimeGenerated [Hawaii],v\n2024-01-01,1\n2024-01-02,2", Options{Location: time.FixedZone("", -36000)}, "[1 2] 86400"},
		"column":      {"t,in,out\n2024-01-01,1,2\n2024-01-02,3,4", Options{Column: "Out"}, "[2 4] 86400"},
	} {
		if _, err := parse(c.text, Options{}); err == nil || !strings.Contains(helpOf(err), key) {
			t.Errorf("%s: got %v", key, err)
		}
		if s, err := parse(c.text, c.options); err != nil || fmt.Sprint(s.Values, s.Interval) != c.want {
			t.Errorf("%s: got %v, %v", key, s, err)
		}
	}
}

// byHost has two series that take turns.
const byHost = "t,host,n\n2024-01-01 00:00:00,a,1\n2024-01-01 00:00:07,b,10\n2024-01-01 01:00:00,a,2\n2024-01-01 01:00:07,b,20\n2024-01-01 02:00:00,a,3\n2024-01-01 02:00:07,b,30"

func TestWhatAFileSaysOfItsValuesIsHeeded(t *testing.T) {
	tokyo := time.FixedZone("", 9*3600)
	for text, want := range map[string]string{
		"t\tv\n13.03.2024 09:00\t980\n13.03.2024 10:00\t1.020":                                                 "[980 1020] {false false} []",
		"At [UTC],v\n2024-03-13 00:00,0\n2024-03-13 01:00,1.250":                                               "[0 1.25] {false false} []",
		"t,Requests (Sum)\n2024-03-13 09:00,60\n2024-03-13 10:00,120":                                          "[1 2] {false true} []",
		"t,v\n2024-03-13 09:00,640\n2024-03-13 10:00,21.300":                                                   "[640 21300] {false false} []",
		"t,v\n3/13/2024 9:00 AM,\"2,981\"\n3/13/2024 10:00 AM,\"1,021\"":                                       "[2981 1021] {false false} []",
		"t,count_\n2024-03-13 09:00,4\n2024-03-13 09:05,5\n2024-03-13 09:15,6":                                 "[4 5 0 6] {false false} []",
		"t,Counter,v\n2024-03-13 09:00,% Processor Time,4\n2024-03-13 10:00,% Processor Time,5":                "[4 5] {true false} []",
		"Metric,Percentage CPU\nt,v\n2024-03-13 09:00,4\n2024-03-13 10:00,5":                                   "[4 5] {true false} []",
		"Aggregation,Sum\nt,v\n2024-03-13 09:00,60\n2024-03-13 10:00,120":                                      "[1 2] {false true} []",
		"t,95th percentile\n2024-03-13 09:00,4\n2024-03-13 10:00,5":                                            "[4 5] {false false} []",
		"t,cpu\n2024-03-13 09:00,40%\n2024-03-13 10:00,41%":                                                    "[40 41] {true false} []",
		"t,v\n2024-03-13 09:00,1\n2024-03-13 10:00,\n2024-03-13 11:00,\n2024-03-13 15:00,2":                    "[1 2] {false false} [{1710291600 1710309600}]",
		"t,v\n2024-03-13 09:00,1\n2024-03-13 10:00,2\n2024-03-19 10:00,3":                                      "[1 2 3] {false false} []",
		metrics(`{"timeStamp": "2024-03-13T00:00:00Z", "total": 1440}, {"timeStamp": "2024-03-13T12:00:00Z"}`): "[2 0] {false true} []",
	} {
		if s, err := parse(text, Options{Location: tokyo}); err != nil || s.Unix[0] != march13 || fmt.Sprint(s.Values, s.nature, s.Holes) != want {
			t.Errorf("%q: got %+v, %v; want %s", text, s, err, want)
		}
	}
}

func TestSeriesThatShareAColumnAreToldApart(t *testing.T) {
	for name, cells := range map[string]func(hour, series int) string{
		"by a name that may be empty": func(_, series int) string { return []string{"a", ""}[series] + ",," },
		"beside the id of each row":   func(hour, series int) string { return fmt.Sprintf("h%d,r%d-%d,", series, hour, series) },
		"beside a second timestamp":   func(hour, series int) string { return fmt.Sprintf("h%d,2024-01-01 %02d:00,", series, hour+1) },
		"beside a state that changes": func(hour, series int) string { return fmt.Sprintf("h%d,%t,", series, hour == 2) },
		"by a number":                 func(_, series int) string { return fmt.Sprintf("%d,,", series) },
	} {
		text := "t,site,other,v\n"
		for i := range 10 {
			text += fmt.Sprintf("2024-01-01 %02d:00:0%d,%s%d\n", i/2, 7*(i%2), cells(i/2, i%2), 1+9*(i%2))
		}
		if _, err := parse(text, Options{Column: "v"}); !strings.Contains(helpOf(err), `"sum"`) {
			t.Errorf("%s: got %v", name, err)
		}
		if s, err := parse(text, Options{Column: "v", Combine: SumSeries}); err != nil || fmt.Sprint(s.Values) != "[11 11 11 11 11]" {
			t.Errorf("%s: got %v, %v", name, s, err)
		}
	}
}

func TestOnlyPartsOfOneWholeAreAddedUp(t *testing.T) {
	for _, headings := range []string{"east,Total", "hits (Avg),hits (Max)", "hits,CPU %"} {
		if _, err := parse("t,"+headings+"\n2024-01-01,1,2\n2024-01-02,3,4", Options{Combine: SumSeries}); !strings.Contains(helpOf(err), "cannot be added up") {
			t.Errorf("%s: got %v", headings, err)
		}
	}
}

func TestRareRequestsAreNoSeries(t *testing.T) {
	text := "t,bytes\n"
	for i := range 12 {
		text += time.Unix(int64(march13+13*i*i), 4e8).UTC().Format(time.RFC3339Nano) + ",500\n"
	}
	if _, err := parse(text, Options{}); !strings.Contains(helpOf(err), `"count"`) {
		t.Errorf("got %v", err)
	}
}

func TestTheLastValueHoldsForTheUsualInterval(t *testing.T) {
	if s, err := parse("2024-03-13 00:00,1\n2024-03-13 00:01,2\n2024-03-13 01:01,3\n2024-03-13 02:01,4", Options{}); err != nil || s.End != march13+181*60 {
		t.Errorf("got %+v, %v", s, err)
	}
}

func helpOf(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return fmt.Sprint(e.Line, " ", e.Problem, " ", e.Help)
	}
	return ""
}

func TestBadTracesNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                     "the file is empty",
		"t,v\n45292.5,3":                       "serial date",
		"v\n3":                                 "no row has both",
		clean + "2024-03-15,many":              `5 "many" is not a number`,
		clean + "2024-03-15,inf":               `5 "inf" is not a number`,
		clean + "2024-03-15,-4":                "5 the value -4",
		clean + "2024-02-30,4":                 `5 "2024-02-30" is not a timestamp`,
		clean + "oops,3\n2024-03-15,4":         `5 "oops" is not a timestamp`,
		clean + "2024-03-15,1,5":               "5 this row has more cells",
		clean + "2024-03-14,4":                 "has two values",
		"t,v\n2024-03-14,4 ms\n2024-03-15,1 s": "another unit",
		`{"data": {"result": [{"metric": {"__name__": "hits_total"}}]}}`:                                                   "a counter",
		"t,v\n2024-03-14,900\n2024-03-15,1.1 Tri":                                                                          "another unit",
		"t,site,v\n2024-03-14,7,~40\n2024-03-15,7,~41":                                                                     "2 series",
		"t,a,b\n" + strings.Repeat("2024-03-14,1,\n", 200) + "2024-03-15,1,9":                                              "2 series",
		`{"data": {"result": [{"metric": {"__name__": "wait_count"}, "values": [[1710288000, "1"], [1710288060, "2"]]}]}}`: "a counter",
		"t,v\n2024-03-14,4":                      "at least two values",
		metrics(""):                              "every timeseries is empty",
		metrics(`{"timeStamp": "2024-03-13"}`):   "no value for any of them",
		`{"name": "web", "sku": {"capacity":1}}`: "not the JSON of az monitor metrics list",
	} {
		if _, err := parse(text, Options{}); !strings.Contains(helpOf(err), want) {
			t.Errorf("%q: got %q, want %q", text, helpOf(err), want)
		}
	}
}

func TestTheHourThatComesTwiceIsReadTwice(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	s, err := parse("2024-10-27 01:00,1\n2024-10-27 02:00,2\n2024-10-27 02:00,3\n2024-10-27 03:00,4", Options{Location: berlin})
	if err != nil || s.End-s.Unix[0] != 4*3600 || len(s.Values) != 4 {
		t.Errorf("got %+v, %v", s, err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(clean, "", uint8(0))
	f.Add(byHost+" K", "", uint8(1))
	f.Add(`{"data": {"result": [{"metric": {"a": "b"}, "values": [[1710288000, "1"], [1710288060, "2"]]}]}}`, "b", uint8(9))
	f.Add("a;b;c\n1/2/24 3:04 PM;1.234,5;7\n13/2/24;2;", "b", uint8(6))
	f.Add(metrics(`{"timeStamp": "2024-03-13T12:00:00Z", "total": 30, "count": 1}`), "total", uint8(0))
	f.Fuzz(func(t *testing.T, text, column string, ways uint8) {
		s, err := parse(text, Options{Column: column, Combine: Combine(ways % 4), Gaps: Gaps(ways / 4 % 3)})
		if err != nil && helpOf(err) == "" {
			t.Fatalf("an error without help: %v", err)
		}
		if err == nil && (!slices.IsSorted(s.Unix) || len(s.Unix) != len(s.Values) || s.Interval <= 0 || !(slices.Min(s.Values) >= 0)) {
			t.Fatalf("a bad series: %+v", s)
		}
	})
}

func BenchmarkMillionRows(b *testing.B) {
	var text []byte
	for i := range int64(1_000_000) {
		text = fmt.Appendf(time.Unix(march13+60*i, 0).UTC().AppendFormat(text, time.DateTime), ",%d.5\n", i%9000)
	}
	for b.Loop() {
		if _, err := Parse(text, Options{Location: time.UTC}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestColumnsAddUpWithTheNewestRowFirst(t *testing.T) {
	s, err := parse("t,a,b,c\n2024-01-03,3,30,300\n2024-01-02,2,20,200\n2024-01-01,1,10,100", Options{Combine: SumSeries})
	if err != nil || fmt.Sprint(s.Values) != "[111 222 333]" {
		t.Errorf("got %v, %v", s, err)
	}
}

func TestAZoneIsNoSeries(t *testing.T) {
	if s, err := parse("Time,Zone\n2024-01-01,1\n2024-01-02,1", Options{}); err == nil {
		t.Errorf("got %v", s)
	}
}
