version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, forbidigo, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam]
  settings:
    misspell:
      mode: restricted
    # Imports run one way: each package may use only those above it in docs/architecture.md.
    depguard:
      rules:
        engine:
          list-mode: strict
          files: ["**/engine/*.go", "!$test"]
          allow: [cmp$, fmt$, iter$, math$, math/bits$, slices$, time$]
        scenarios:
          files: ["**/scenarios/**"]
          deny:
            - { pkg: github.com/zonesim/zonesim/sim, desc: scenarios does not simulate }
            - { pkg: github.com/zonesim/zonesim/report, desc: imports run one way }
        reader:
          files: ["**/scenarios/*.go", "**/scenarios/metric/*.go", "**/scenarios/trace/*.go"]
          deny:
            - { pkg: github.com/zonesim/zonesim/scenarios/azure, desc: imports run one way }
        sim:
          files: ["**/sim/*.go"]
          deny:
            - { pkg: github.com/zonesim/zonesim/sim/study, desc: one run knows nothing of many }
            - { pkg: github.com/zonesim/zonesim/report, desc: imports run one way }
        study:
          files: ["**/sim/study/*.go"]
          deny:
            - { pkg: github.com/zonesim/zonesim/report, desc: a study formats nothing }
        report:
          files: ["**/report/**"]
          deny:
            - { pkg: gonum.org/v1/gonum/stat, desc: a report computes no statistics }
    forbidigo:
      forbid:
        - { pattern: '^time\.(Now|Since)$', msg: results must not depend on the wall clock }
        - { pattern: '^rand\.(Float64|Int|IntN|NormFloat64|ExpFloat64|Uint64)$', msg: draw from a keyed stream }

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
