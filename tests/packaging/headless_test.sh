#!/usr/bin/env bash
# usage: headless_test.sh ARCHIVE
archive=$(readlink -f "$1")
# shellcheck source=tests/packaging/scratch.sh
source "$(dirname "$0")/scratch.sh"

unpack_archive "$archive" 40000000

export CUDA_VISIBLE_DEVICES=-1 PYTHON=false
"$home/measure.sh" results 'linear,dims=2,size=256' >/dev/null
grep -q 'selftest: .* 0 failed' results/report.txt
grep -q compute_samples_ms results/1x3x320x320-resize-*.json

"$home/scatterscope-cli" run "$checkout/resources/samples/chelsea.png" -s scatter:J=3 -o cat.npy | grep -F '(1x3x217x37x56)'
write_implicit_dicom a.dcm
DCMDICTPATH=/nowhere "$home/scatterscope-cli" run a.dcm -s pool:kernel=1 -o a.npy | grep -F '(1x1x1x2)'
python3 -c 'import wave
with wave.open("a.wav", "wb") as file: file.setparams((1, 2, 8000, 0, "NONE", "")); file.writeframes(bytes(range(256)) * 8)'
"$home/scatterscope-cli" run a.wav --sample-rate 4000 -s scatter1d:J=4,Q=1 -o a.npy | grep -F '(1x1x13x32)'

# With the fallback, nothing comes from the system.
for binary in "$home"/{libexec/scatterscope-cli,lib/scatterscope/modules/libscatterscope_{bmp,dicom,fits,gif,jpeg,mrc,nifti,png,sound,tiff,webp}.so}; do
  "$home/libexec/loader" --library-path "$home/lib/fallback:$home/lib" --list "$binary" >loaded
  [[ $(grep -c '=>' loaded) == $(grep -cF "=> $home/" loaded) ]]
done
