version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, exhaustive, forbidigo, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam]
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    misspell:
      mode: restricted
    # Imports run one way: each package may use only those above it in docs/architecture.md.
    depguard:
      rules:
        engine:
          list-mode: strict
          files: ["**/engine/*.go", "!$test"]
          allow: [cmp$, fmt$, iter$, math$, math/bits$, slices$, time$]
        # Each of the rest bars the layers above it. Go itself bars cycles, and other trees' internal packages.
        scenarios:
          files: ["**/scenarios/**", "!$test"]
          deny:
            - { pkg: github.com/zonesim/zonesim/sim, desc: scenarios does not simulate }
            - { pkg: github.com/zonesim/zonesim/report, desc: scenarios does not simulate }
        toml:
          files: ["**/scenarios/internal/{prose,problem,spelling,units,tree,form,trace,arm}/*.go", "!$test"]
          deny:
            - { pkg: github.com/zonesim/zonesim/scenarios/internal/model, desc: this layer knows nothing of scenarios }
            - { pkg: github.com/zonesim/zonesim/scenarios/internal/keys, desc: this layer knows nothing of scenarios }
            - { pkg: github.com/zonesim/zonesim/scenarios/internal/azure, desc: this layer knows nothing of scenarios }
        model:
          files: ["**/scenarios/internal/model/*.go", "!$test"]
          deny:
            - { pkg: github.com/zonesim/zonesim/scenarios/internal/tree, desc: the model knows nothing of files }
            - { pkg: github.com/zonesim/zonesim/scenarios/internal/form, desc: the model knows nothing of files }
            - { pkg: github.com/zonesim/zonesim/scenarios/internal/keys, desc: the model knows nothing of files }
            - { pkg: github.com/zonesim/zonesim/scenarios/internal/azure, desc: the model knows nothing of files }
        sim:
          files: ["**/sim/**", "!$test"]
          deny:
            - { pkg: github.com/zonesim/zonesim/report, desc: a simulation formats nothing }
        deciding:
          files: ["**/sim/{search,stress}/*.go", "!$test"]
          deny:
            - { pkg: github.com/zonesim/zonesim/sim/internal/region, desc: these see only whole runs }
            - { pkg: github.com/zonesim/zonesim/sim/internal/fleet, desc: these see only whole runs }
            - { pkg: github.com/zonesim/zonesim/sim/internal/scaleset, desc: these see only whole runs }
            - { pkg: github.com/zonesim/zonesim/sim/internal/control, desc: these see only whole runs }
        one-run:
          files: ["**/sim/*.go", "**/sim/internal/{branchless,reuse,roster,clock,random,signal,changes,story,window,region,fleet,meter,scaleset,control,script}/*.go", "!$test"]
          deny:
            - { pkg: github.com/zonesim/zonesim/sim/study, desc: one run knows nothing of many }
            - { pkg: github.com/zonesim/zonesim/sim/internal/trials, desc: one run knows nothing of many }
            - { pkg: github.com/zonesim/zonesim/sim/internal/stats, desc: one run knows nothing of many }
        tools:
          files: ["**/sim/internal/{branchless,reuse,roster,clock,random,signal,changes,story,window,stats}/*.go", "!$test"]
          deny:
            - { pkg: github.com/zonesim/zonesim/sim/internal/region, desc: these know nothing of VMs }
            - { pkg: github.com/zonesim/zonesim/sim/internal/fleet, desc: these know nothing of VMs }
            - { pkg: github.com/zonesim/zonesim/sim/internal/meter, desc: these know nothing of VMs }
            - { pkg: github.com/zonesim/zonesim/sim/internal/scaleset, desc: these know nothing of VMs }
            - { pkg: github.com/zonesim/zonesim/sim/internal/control, desc: these know nothing of VMs }
            - { pkg: github.com/zonesim/zonesim/sim/internal/script, desc: these know nothing of VMs }
        state:
          files: ["**/sim/internal/{region,fleet,meter}/*.go", "!$test"]
          deny:
            - { pkg: github.com/zonesim/zonesim/sim/internal/scaleset, desc: state knows nothing of who changes it }
            - { pkg: github.com/zonesim/zonesim/sim/internal/control, desc: state knows nothing of who changes it }
            - { pkg: github.com/zonesim/zonesim/sim/internal/script, desc: state knows nothing of who changes it }
            - { pkg: github.com/zonesim/zonesim/sim/internal/window, desc: state knows nothing of who changes it }
        actors:
          files: ["**/sim/internal/{scaleset,control,script}/*.go", "!$test"]
          deny:
            - { pkg: github.com/zonesim/zonesim/sim/internal/control, desc: actors meet only through the set }
            - { pkg: github.com/zonesim/zonesim/sim/internal/script, desc: actors meet only through the set }
        report:
          files: ["**/report/**", "!$test"]
          deny:
            - { pkg: gonum.org/v1/gonum/stat, desc: a report computes no statistics }
        wording:
          files: ["**/report/internal/{phrase,outline,narrate,redact,store}/*.go", "!$test"]
          deny:
            - { pkg: github.com/zonesim/zonesim/report/internal/terminal, desc: words know nothing of their format }
            - { pkg: github.com/zonesim/zonesim/report/internal/chart, desc: words know nothing of their format }
    forbidigo:
      forbid:
        - { pattern: '^time\.(Now|Since)$', msg: results must not depend on the wall clock }
        - { pattern: '^rand\.(Float64|Int|IntN|NormFloat64|ExpFloat64|Uint64)$', msg: draw from a keyed stream }

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
