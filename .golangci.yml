version: "2"

linters:
  default: standard
  enable: [depguard, errorlint, revive]
  settings:
    # Imports go rightward only:
    # cmd → serve, temporal → relata → remote → ingest, pipeline → ledger, mirror, program, export, llm
    #     → resolve, store → config → graph
    # A trailing $ matches one package, without those beneath it. Tests may import anything.
    depguard:
      rules:
        graph:
          files: ["${base-path}/graph/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        foundations:
          files:
            - "${base-path}/config/*.go"
            - "**/internal/{digest,strictyaml,text}/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/relata/relata/graph
            - github.com/relata/relata/internal/text
            - github.com/relata/relata/internal/strictyaml
          deny:
            - {pkg: github.com/relata/relata, desc: the foundations know only the vocabulary}
        resolve-and-stores:
          files: ["**/internal/{resolve,store}/**", "!**/internal/store/{mirror,storetest}/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/relata/relata/internal/export, desc: imports go rightward}
            - {pkg: github.com/relata/relata/internal/ledger, desc: imports go rightward}
            - {pkg: github.com/relata/relata/internal/llm, desc: the graph is derived without a model}
            - {pkg: github.com/relata/relata/internal/store/mirror, desc: imports go rightward}
            - {pkg: github.com/relata/relata/internal/ask, desc: imports go rightward}
        resolve:
          files: ["**/internal/resolve/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/relata/relata/internal/store, desc: resolution is pure}
        services:
          files:
            - "**/internal/{ledger,ask,curate,embed,export,llm,load,resolve,store}/**"
            - "!$test"
          list-mode: lax
          deny:
            - {pkg: github.com/relata/relata/internal/remote, desc: imports go rightward}
            - {pkg: github.com/relata/relata$, desc: imports go rightward}
            - {pkg: github.com/relata/relata/ingest, desc: imports go rightward}
            - {pkg: github.com/relata/relata/pipeline, desc: imports go rightward}
        ingest:
          files: ["${base-path}/ingest/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/relata/relata$, desc: imports go rightward}
            - {pkg: github.com/relata/relata/pipeline, desc: declare what you need and let the root connect it}
        pipeline:
          files: ["${base-path}/pipeline/**", "**/internal/extract/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/relata/relata$, desc: imports go rightward}
            - {pkg: github.com/relata/relata/ingest, desc: the root connects ingest and pipeline}
        front-ends:
          files: ["!${base-path}/cmd/**", "!**/internal/{serve,remote/temporal}/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/relata/relata/internal/serve, desc: only cmd starts a front end}
            - {pkg: github.com/relata/relata/internal/remote/temporal, desc: only cmd starts a front end}
            - {pkg: go.temporal.io, desc: a program that imports the library must not need Temporal}
        dev:
          files: ["!**/internal/dev/**", "!**/extracttest/**", "!${base-path}/scripts/**", "!$test"]
          list-mode: lax
          deny:
            - {pkg: github.com/relata/relata/internal/dev, desc: the stand-in and the other test tools are never part of the product}

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
