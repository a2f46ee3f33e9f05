#!/usr/bin/env bash
# A folder may include only itself and those before it. The linker would not notice a header that broke this.
set -euo pipefail
cd "$(dirname "$0")/.."
layers=(
  engine/{core,steps,backends,rivals,pipeline,io,profile,render,analysis,features,study,models,synthesis,api}
  ui/{document,controls,viewer,plots,explorer,synthesis,study,profiler,window}
  app/{cli,gui,python}
)
diff <(printf '%s\n' "${layers[@]}" | sort) <(find app engine ui -mindepth 1 -maxdepth 1 -type d | sort)
allowed=
for layer in "${layers[@]}"; do
  allowed+=${allowed:+|}$layer
  if grep -rnE '#include "(app|engine|tests|ui)/' "$layer" | grep -vE "#include \"($allowed)/"; then
    exit 1
  fi
done
