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
	// pools is how many sets in four are.
	pools int
	// plain leaves out all that keeps a set busy for ever: autoscale, pools, evictions and failing VMs.
	plain bool
	// bound holds the sets that keep their size for life, and spot those with Spot VMs.
	bound, spot map[int]bool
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
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), plain: !autoscale, bound: map[int]bool{}, spot: map[int]bool{}}
	g.zones, g.sets = 3+g.IntN(2), 1+g.IntN(5)
	g.line("duration = %q\ntick = %s", duration, g.oneOf(`"1m"`, `"5m"`, `"45s"`))
	g.sometimes("quota_vcpus = %d", 30+g.IntN(80))
	g.line("demand = { %s }", g.signal(500+g.IntN(2000)))
	g.pools = []int{0, 1, 1, 3}[g.IntN(4)]
	g.services = 1 + g.IntN(max(1, g.sets-g.pools))
	for s := 1; s < g.services; s++ {
		g.line("service.v%d.demand = { %s }", s, g.signal(300+g.IntN(1500)))
	}
	for z := range g.zones {
		g.line("[zone.%d]\n%s", z+1, g.oneOf("", "capacity = { "+g.signal(3+g.IntN(15))+" }", "sizes = { a = { "+g.signal(12)+" }, b = 6 }"))
		g.sometimes("spot_capacity = { %s }", g.signal(2+g.IntN(8)))
	}
	for s := range g.sets {
		g.set(s)
	}
	for range g.IntN(10) {
		g.event()
	}
	for f := range g.IntN(4) {
		g.line("[failure.f%d]\nat = %s\nlasts = { between = [\"1m\", \"5h\"] }", f, g.time())
		where := "\nzone = " + g.oneOf(`"any"`, `"fullest"`, `"all"`, "[1, 2]", "3")
		g.line("kind = %s", g.oneOf(`"stockout"`+where, `"stockout"`+where+g.oneOf("\nsize = \"a\"", "\nspot = true"), `"zone-outage"`+where, "\"zone-outage\"\nshare = 0.4"+where, "\"bad-image\"\nshare = 0.6"))
	}
	if autoscale {
		g.sometimes("[failure.wear]\nkind = \"vm-failure\"\nmtbf = \"20h\"")
	}
	g.line("[cluster_autoscaler]\nexpander = %s", g.oneOf(`"random"`, `"priority"`, `"least-waste"`))
	for _, changed := range []string{"balance_similar = true", `ties = "ordered"`, `headroom = "20%"`, "utilization = " + g.oneOf("0.8", "1"),
		"unneeded = " + g.oneOf(`"0s"`, `"100s"`, `"2h"`), "unready = " + g.oneOf(`"0s"`, `"7m"`), "delay_after_add = " + g.oneOf(`"0s"`, `"1h"`)} {
		g.sometimes("%s", changed)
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

// supply writes where a set's VMs go and what they are, in a combination that Azure accepts.
func (g *generator) supply(s int, isPool bool) {
	zones := g.oneOf("[1, 2, 3]", "[1, 2, 3]", "[1, 2]\nbalance = \"strict\"", "[1, 2, 3]\nbalance = \"strict\"", `"auto"`, "\"auto\"\nexclude_zones = [1]",
		"\"auto\"\nmax_zone_count = 2\nmax_instance_percent = 70", "\"auto\"\nmax_zone_count = 3\nbalance = \"strict\"")
	lone := !g.plain && g.IntN(6) == 0
	if lone {
		zones = g.oneOf(`"regional"`, "[3]")
	}
	isAuto := strings.Contains(zones, "auto")
	isReserved := zones[0] == '[' && g.IntN(4) == 0
	isMixed := !isReserved && !isAuto && !isPool && g.IntN(3) == 0
	g.spot[s] = !isReserved && !g.plain && g.IntN(4) == 0
	g.bound[s] = isPool || isReserved || isMixed || g.spot[s]
	g.line("zones = %s\nrebalance = %t", zones, g.plain || !lone && !g.spot[s] && g.IntN(3) > 0)
	g.line("instances = %s", g.oneOf(fmt.Sprint(g.IntN(30)), fmt.Sprintf("{ 1 = %d, 2 = %d, regional = %d }", g.IntN(20), g.IntN(9), g.IntN(5)/3*oneIf(!isReserved))))
	if isReserved {
		g.line("reserved = %s", g.oneOf("4", fmt.Sprintf("{ %c = 9 }", zones[1])))
	}
	if isMixed {
		g.line(`mix = [{ size = "a" }, { size = "b", vcpus = 6, serves = 150, price_per_hour = %s }]`, g.oneOf("0.05", "0.2"))
		g.line("mix_strategy = %s", g.oneOf(`"lowest-price"`, `"prioritized"`, `"capacity-optimized"`))
	} else {
		g.line(`size = "a"`)
	}
	if !g.spot[s] {
		g.sometimes("upgrade_surge = %s", g.oneOf("0", "1", "5", `"33%"`))
		return
	}
	g.line("spot = { evictions = %s, on_eviction = %s, discount = 0.5%s }", g.oneOf("0", "0.1", "0.1", "0.5", "1"), g.oneOf(`"delete"`, `"deallocate"`),
		strings.Repeat(", regular_base = 3, regular_share = 0.4", oneIf(!isPool && !isAuto)*g.IntN(2)))
}

func (g *generator) set(s int) {
	g.line("[scale_set.s%d]\nserves = 100\nvcpus = 2\nprice_per_hour = 0.1", s)
	isPool := !g.plain && g.IntN(4) < g.pools
	g.supply(s, isPool)
	if s%g.services > 0 {
		g.line(`service = "v%d"`, s%g.services)
	}
	g.sometimes("observed = { %s }", g.signal(9))
	g.sometimes("boot = %s", g.oneOf(`"100m"`, `"20s"`, `{ median = "4m", p95 = "40m" }`))
	g.sometimes("repairs = true\nrepair_action = %s", g.oneOf(`"replace"`, `"restart"`))
	g.sometimes(`scale_in = "oldest"`)
	if isPool {
		g.line("nodes = { min = %d, max = %d, priority = %d }", g.IntN(6), 6+g.IntN(30), g.IntN(2))
		return
	}
	g.sometimes("retry = %s", g.oneOf(`"1m"`, `"7m"`, `"59m"`, `"2h"`))
	if g.plain || g.IntN(4) == 0 {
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
	s := g.IntN(g.sets)
	g.line("[[event]]\nscale_set = \"s%d\"\nat = %s", s, g.time())
	n := fmt.Sprint(" = ", g.IntN(7))
	picking := g.oneOf("delete", "stop", "deallocate", "start", "fail", "fail", "protect", "unprotect") + n + g.oneOf("", "\nzone = 1", "\npick = \"random\"")
	rare := []string{`update = { repairs = true }`, `update = { serves = 150 }`, "delete_set = true"}
	if !g.bound[s] {
		rare = append(rare, `update = { size = "b", vcpus = 4, serves = 150 }`, `update = { autoscale = { min = 2, max = 30 } }`)
	}
	if !g.spot[s] {
		rare = append(rare, "attach"+n+"\nzone = 3")
	}
	g.line("%s", g.oneOf(picking, picking, picking, fmt.Sprint("scale_to = ", g.IntN(40)), fmt.Sprint("scale_by = ", g.IntN(20)-10),
		"upgrade = "+g.oneOf(`"2h"`, `"5h"`, `"100s"`), g.oneOf(rare...)))
}
