#!/usr/bin/env bash
# usage: windows_test.sh ZIP WINDOWS_BUILD LINUX_BUILD
# Runs the tests under Wine, and then what is in the zip. It needs a display.
zip=$(readlink -f "$1")
windows=$(readlink -f "$2")/bin
linux=$(readlink -f "$3")/bin
# shellcheck source=tests/packaging/scratch.sh
source "$(dirname "$0")/scratch.sh"
trap 'wineserver --kill; rm -rf "$scratch"' EXIT
wineserver --kill || true # The build may have left one.
wineserver --wait
wineserver --persistent

unzip -q "$zip"
home="$scratch/мои программы 程序"
mv scatterscope-*/ "$home"
cli() {
  wine "$home/bin/scatterscope-cli.exe" "$@"
}

mkdir -p 'données 数据/кот '{1,2}
for class in 1 2; do
  for size in 4 5 6 7 8; do
    "$linux/scatterscope-cli" run "$checkout/resources/samples/chelsea.png" -s "resize:size=$class$size" \
      -o "données 数据/кот $class/猫 $size.npy" >/dev/null
  done
done
cli features 'données 数据' -s scatter:J=2 -o 'таблица 1.csv'
"$linux/scatterscope-cli" features 'données 数据' -s scatter:J=2 -o table.csv
diff <(cut -d, -f1,2 'таблица 1.csv') <(cut -d, -f1,2 table.csv)
scatters_signal_and_volume cli
cli selftest | tail -n 1 | grep -F ' 0 failed'
cp "$checkout/resources/samples/chelsea.png" 'données 数据'
"$checkout/tests/packaging/open_and_quit.sh" wine "$home/bin/scatterscope.exe" 'données 数据/chelsea.png'

left_out() {
  sed -n "/^\[$1\]/,/^\[/ s/^\([A-Z*][^ ]*\).*/\1/p" "$checkout/tests/packaging/not-on-windows.txt" | paste -sd:
}
export WINEQT_QPA_FONTDIR=/usr/share/fonts/truetype/dejavu # Wine drops the variables of Qt that lack its own name in front.
for tests in engine backend ui; do
  wine "$windows/${tests}_tests.exe" --gtest_brief=1 --gtest_filter="-$(left_out $tests)"
done

# The command line's tests need a POSIX shell, so Linux's build of them drives the Windows program.
printf '#!/bin/sh\nexec wine "%s" "$@"\n' "$home/bin/scatterscope-cli.exe" >scatterscope-cli
chmod +x scatterscope-cli
SCATTERSCOPE_CLI=$PWD/scatterscope-cli "$linux/app_tests" --gtest_brief=1 --gtest_filter="-$(left_out app)"
echo "windows: passed"
