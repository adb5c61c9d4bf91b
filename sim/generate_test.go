package sim

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A generator writes a random scenario, all of whose failures and events lie
// within its first day.
type generator struct {
	*rand.Rand
	strings.Builder
	zones, sets, services int
}

func (g *generator) line(format string, args ...any) { fmt.Fprintf(&g.Builder, format+"\n", args...) }

func (g *generator) sometimes(format string, args ...any) {
	if g.IntN(3) == 0 {
		g.line(format, args...)
	}
}

func (g *generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) time() string {
	return g.oneOf(fmt.Sprintf(`"%dm"`, g.IntN(900)), fmt.Sprintf(`"%ds"`, g.IntN(50_000)), `{ between = ["0s", "12h"] }`)
}

func (g *generator) signal(level int) string {
	return g.oneOf(
		fmt.Sprint("level = ", level),
		fmt.Sprintf(`steps = { 0m = %d, %dm = %d, %ds = %d }`, level, 1+g.IntN(300), g.IntN(level), 20_000+g.IntN(30_000), 2*level),
		fmt.Sprintf(`level = %d, noise = "30%%", noise_lasts = %s`, level, g.oneOf(`"5m"`, `"15m"`, `"6h"`)),
		fmt.Sprintf(`ramp = { 1h = %d, 9h = %d }, daily_swing = "40%%"`, level, 2*level))
}

func randomScenario(seed uint64, duration string, autoscale bool) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	g.zones, g.sets = 3+g.IntN(2), 1+g.IntN(5)
	g.line("duration = %q\ntick = %s", duration, g.oneOf(`"1m"`, `"5m"`, `"45s"`))
	g.sometimes("quota_vcpus = %d", 30+g.IntN(80))
	g.line("demand = { %s }", g.signal(500+g.IntN(2000)))
	g.services = 1 + g.IntN(g.sets)
	for s := 1; s < g.services; s++ {
		g.line("service.v%d.demand = { %s }", s, g.signal(300+g.IntN(1500)))
	}
	for z := range g.zones {
		g.line("[zone.%d]\n%s", z+1, g.oneOf("", "capacity = { "+g.signal(3+g.IntN(15))+" }", "sizes = { a = { "+g.signal(12)+" }, b = 6 }"))
	}
	for s := range g.sets {
		g.set(s, autoscale)
	}
	for range g.IntN(10) {
		g.event()
	}
	for f := range g.IntN(4) {
		g.line("[failure.f%d]\nat = %s\nlasts = { between = [\"1m\", \"5h\"] }", f, g.time())
		where := "\nzone = " + g.oneOf(`"any"`, `"fullest"`, `"all"`, "[1, 2]", "3")
		g.line("kind = %s", g.oneOf(`"stockout"`+where, `"zone-outage"`+where, "\"zone-outage\"\nshare = 0.4"+where, "\"bad-image\"\nshare = 0.6"))
	}
	if autoscale {
		g.sometimes("[failure.wear]\nkind = \"vm-failure\"\nmtbf = \"20h\"")
	}
	g.line("[assume]")
	for _, flipped := range []string{`strict_fixed_zones = "partial"`, `strict_auto_zones = "most-instances"`, `full_zone = "fails"`,
		`failed_instances = "removed"`, `outage_repairs = true`} {
		g.sometimes("%s", flipped)
	}
	g.line("rebalance_cooldown = %s", g.oneOf(`"5m"`, `"1h"`, `"12h"`))
	g.line("metric_delay = %s", g.oneOf(`"0s"`, `"1m"`, `"4m"`, `"80m"`))
	return g.String()
}

func (g *generator) set(s int, autoscale bool) {
	g.line("[scale_set.s%d]\nserves = 100\nvcpus = 2\nprice_per_hour = 0.1\nsize = \"a\"\nrebalance = %t", s, !autoscale || g.IntN(2) == 0)
	g.line("instances = %s", g.oneOf(fmt.Sprint(g.IntN(30)), fmt.Sprintf("{ 1 = %d, 2 = %d, regional = %d }", g.IntN(20), g.IntN(9), g.IntN(5)/3)))
	g.line("zones = %s", g.oneOf("[1, 2, 3]", "[1, 2]\nbalance = \"strict\"", "[1, 2, 3]\nbalance = \"strict\"", `"auto"`, "\"auto\"\nexclude_zones = [1]",
		"\"auto\"\nmax_zone_count = 2\nmax_instance_percent = 70", "\"auto\"\nmax_zone_count = 3\nbalance = \"strict\""))
	if s%g.services > 0 {
		g.line(`service = "v%d"`, s%g.services)
	}
	g.sometimes("observed = { %s }", g.signal(9))
	g.sometimes("boot = %s", g.oneOf(`"100m"`, `"20s"`, `{ median = "4m", p95 = "40m" }`))
	g.sometimes("retry = %s", g.oneOf(`"1m"`, `"7m"`, `"59m"`, `"2h"`))
	g.sometimes("repairs = true\nrepair_action = %s", g.oneOf(`"replace"`, `"restart"`))
	g.sometimes(`scale_in = "oldest"`)
	if !autoscale || g.IntN(4) == 0 {
		return
	}
	rule := func(op, scale string, level int) string {
		watched := g.oneOf(fmt.Sprint("cpu ", op, level), fmt.Sprint("demand_per_instance ", op, level), fmt.Sprint("demand ", op, 20*level))
		return fmt.Sprintf(`{ condition = "%s %s %s", scale = %q, cooldown = %s }`, watched,
			g.oneOf("avg", "avg", "min", "max", "last"), g.oneOf("1m", "10m", "50m", "3h"), scale, g.oneOf(`"0s"`, `"5m"`, `"70m"`))
	}
	g.line("autoscale.min = %d\nautoscale.max = 40\nautoscale.default = 8", g.IntN(8))
	g.line("autoscale.rules = [%s, %s, %s]", rule("> ", g.oneOf("out 3", "out 30%"), 70), rule("<= ", g.oneOf("in 1", "in 40%"), 55),
		g.oneOf(rule(">= ", "to 30", 90), rule("< ", "in 2", 60)))
	g.sometimes(`autoscale.profiles = [{ days = ["Mon"], at = "03:07", until = "09:00", min = 12, max = 20, rules = %s }]`, g.oneOf(`"same"`, "[]"))
}

func (g *generator) event() {
	g.line("[[event]]\nscale_set = \"s%d\"\nat = %s", g.IntN(g.sets), g.time())
	n := fmt.Sprint(" = ", g.IntN(7))
	picking := g.oneOf("delete", "stop", "deallocate", "start", "fail", "fail", "protect", "unprotect") + n + g.oneOf("", "\nzone = 1", "\npick = \"random\"")
	g.line("%s", g.oneOf(picking, picking, picking, fmt.Sprint("scale_to = ", g.IntN(40)), fmt.Sprint("scale_by = ", g.IntN(20)-10),
		g.oneOf("attach"+n+"\nzone = 3", `upgrade = "2h"`, `update = { size = "b", vcpus = 4, serves = 150 }`, `update = { repairs = true }`,
			`update = { autoscale = { min = 2, max = 30 } }`, "delete_set = true")))
}
