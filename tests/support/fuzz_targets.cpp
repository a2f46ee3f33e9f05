#include "tests/support/fuzz_targets.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "engine/core/text.h"
#include "engine/io/input.h"
#include "engine/io/npy.h"
#include "engine/models/model.h"
#include "engine/profile/benchmark.h"
#include "engine/profile/profile_file.h"
#include "engine/profile/report.h"
#include "engine/profile/summary.h"
#include "engine/synthesis/noise_model.h"
#include "engine/synthesis/synthesizer.h"
#include "tests/support/files.h"
#include "tests/support/fuzz_seeds.h"

namespace scatterscope::test {
namespace {

const InputOptions small{.memory_limit = 1e6};

/// It is written over by the next call.
std::filesystem::path file_holding(std::string_view bytes, const std::string& name = "fuzzed") {
    static ScratchFolder folder;
    return folder.write(name, bytes);
}

/// For a use that even a sound file may be refused for.
template <class Use>
void ignoring_refusal(Use use) {
    try {
        use();
    } catch (const Refusal&) {
        return;
    }
}

void parse_npy(std::string_view bytes) {
    std::istringstream file{std::string(bytes)};
    const NpyHeader header = read_npy_header(file);
    read_npy_values(file, header, image_axes(header.shape, ""), small);
}

/// In whichever format it starts as, and also as a mask and as volumes are read.
Image read_any_file(std::string_view bytes) {
    const std::filesystem::path file = file_holding(bytes);
    ignoring_refusal([&] { decode_file(file, {.memory_limit = small.memory_limit, .as_stored = true}); });
    ignoring_refusal([&] { read_image(file, {.memory_limit = small.memory_limit, .wants_volumes = true}); });
    return read_image(file, small);
}

void parse_any_file(std::string_view bytes) {
    if (read_any_file(bytes).values.size() == 0) {
        throw std::logic_error("a file gave no values");
    }
}

void parse_picture(std::string_view bytes) {
    std::istringstream file{std::string(bytes)};
    const Image image = bytes.starts_with('P') ? read_pnm(file, small) : read_any_file(bytes);
    const bool is_scaled = bytes.starts_with('P') || image.encoding.starts_with("BMP");
    if (is_scaled && std::ranges::any_of(image.values.values<float>(),
                                         [](float value) { return value < 0 || value > 1; })) {
        throw std::logic_error("a sample is outside 0 to 1");
    }
}

/// As in "shard=1/8".
void parse_option(std::string_view line) {
    const std::string_view key = split(line, '=').front();
    const std::string value(split(line, '=').back());
    if (key == "shard") {
        Shard::parse(value);
    } else if (key == "noise") {
        NoiseModel::parse(value);
    } else if (!key.empty()) {
        InputOptions(small).set(key, as_text(value));
    }
}

/// A shape, a step, a sweep and any other option, a line each.
void parse_settings(std::string_view bytes) {
    std::vector<std::string_view> lines = split(bytes, '\n');
    lines.resize(4);
    const Step step = parse_step(lines[1]);
    if (parse_step(step.text()).text() != step.text()) {
        throw std::logic_error("a step does not read back");
    }
    for (const BenchmarkCase& each :
         Benchmark{{{parse_shape(lines[0]), {step}}}, {Sweep::parse(lines[2])}}.cases()) {
        element_count(each.shape);
        trace(each.request.steps, each.shape);
    }
    parse_option(lines[3]);
}

void parse_labels(std::string_view bytes) {
    const LabelTable table({file_holding(bytes)}, {.images = {"a/01.png", "a/2.png", "b/2.png", "c.tif"}},
                           {});
    std::ignore = table.names("c.tif") ? table.misfit("c.tif", 2) : "";
}

void parse_table(std::string_view bytes) {
    const Image signal = read_signal_table(file_holding(bytes), small);
    if (!signal.is_signal() || signal.values.size() == 0 || !std::isfinite(signal.sample_rate) ||
        signal.sample_rate < 0) {
        throw std::logic_error("a table gave no sound signal");
    }
}

void parse_model(std::string_view bytes) {
    const Model model = Model::read(file_holding(bytes));
    std::vector<float> answer(model.answer_size());
    model.answer(std::vector<double>(model.columns(), 1), answer);
}

std::string small_model() {
    Model model{.steps = {parse_step("scatter:J=1,L=1")},
                .reading = {.columns = R"(caf\xE9)"},
                .shape = {1, 2, 1, 1},
                .size = {8, 8},
                .classes = {"a", "b"},
                .classifier = {{1, 2, 3, 4}, {0, 1}}};
    AnomalyDetector& detector = model.detectors.emplace_back();
    detector.scaling.means = detector.scaling.gains = detector.directions = detector.variances = {1, 2};
    return model.describe().dump();
}

/// A description on one line and then its table, or else a journal.
void parse_description(std::string_view bytes) {
    if (!bytes.starts_with("{\"")) {
        Journal journal(file_holding(bytes, ".table.csv.progress").replace_filename("table.csv"));
        while (journal.next()) {
        }
        return;
    }
    const std::string_view description = bytes.substr(0, bytes.find('\n'));
    file_holding(description, "table.json");
    const std::filesystem::path table =
        file_holding(bytes.substr(std::min(description.size() + 1, bytes.size())), "table.csv");
    ignoring_refusal([&] { require_described_target(table, {}); });
    ignoring_refusal([&] { require_as_described(table); });
    if (is_feature_table(table)) {
        ignoring_refusal([&] { merge_features({table}, table.parent_path() / "merged.csv", {}); });
        const DataSet data = DataSet::read(table, small.memory_limit, {});
        std::ignore = data.means(data.rows() - 1, 0);
    }
}

std::string small_journal() {
    const ScratchFolder folder;
    Journal journal(folder / "table.csv");
    journal.append({.identity = 1, .content = "in\n"});
    journal.append({2, {1, 2, 1, 1}, 1, "abcdefgh"});
    return read_file(journal.path());
}

std::string small_table() {
    const Json description = Json::parse(R"({"format": "scatterscope-features", "version": 1, "folder": "in",
        "settings": {"steps": ["scatter:J=1,L=1"], "reduce": "mean", "dtype": "float32"}, "shard": "1/1",
        "row_shape": [1, 2, 1, 1], "columns": ["a", "b"], "files": ["a/1.png", "b.tif#0", "b.tif#1"],
        "labels": ["a", "", ""], "storage": ["uint8", "float", "float"], "skipped": [], "floored": 1})");
    return description.dump() + "\nfile,label,a,b\na/1.png,a,1,2\nb.tif#0,,3,4\nb.tif#1,,5,6\n";
}

void parse_profile(std::string_view bytes) {
    const Profile profile = read_profile(file_holding(bytes));
    const RunSet run_set(profile);
    summary_table(run_set);
    report_runs(run_set);
    for (const RunSet::Entry* const entry : run_set.timed()) {
        report_findings(run_set, *entry);
        report_parts(*entry->run);
        report_stages_beside(*entry->run, *profile.baseline(), "", "");
    }
}

}  // namespace

bool FuzzTarget::accepts(std::string_view bytes) const {
    try {
        parse(bytes);
        return true;
    } catch (const Refusal&) {
        return false;
    }
}

const std::vector<FuzzTarget>& fuzz_targets() {
    static const std::vector<FuzzTarget> targets{
        {"npy",
         parse_npy,
         {format_npy_header({.shape = {2, 5}}) + std::string(40, 'a'),
          format_npy_header({'u', 2, true, true, {1, 2, 2, 2}}) + std::string(16, 'b')}},
        {"picture", parse_picture, picture_seeds()},
        {"tiff", parse_any_file, tiff_seeds()},
        {"dicom", parse_any_file, dicom_seeds()},
        {"volume", parse_any_file, volume_seeds()},
        {"sound", parse_any_file, sound_seeds()},
        {"settings",
         parse_settings,
         {"1x3x32x32\nscatter:J=2,L=4,border=zero\nscatter.J=1,3\nshard=1/8",
          "2x1x300\nscatter1d:J=4,Q=2,T=20\nsize=64,90\nnoise=0.1,2",
          "1x1x4x9x9\npool:dims=3,kernel=2x3x3,padding=1\nsize=8,9x7\nvoxel_size=2x0.5x0.5um",
          "2x1x8x8\nresize:scale=1.5x2,mode=cubic\nbatch=1,2\nsample_rate=8000"}},
        {"labels",
         parse_labels,
         {"Title\r\nfile;label\r\n1;\"x;\"\"y\"\r\nb\\2;z\r\nc#0;x\r\nc#1;z\r\n", "a/2.png,1\nc,2"}},
        {"table",
         parse_table,
         {"Title\r\ntime (ms);a;b\r\n0;1,5;x\r\n4;2;y\r\n8;;z\r\n", "# t v\n0.1 2\n0.2 3\n0.3 4\n",
          ",when,v\n0,2024-03-01T12:00:00Z,1\n1,2024-03-01T12:00:01Z,5\n2,2024-03-01T12:00:02Z,2\n"}},
        {"description",
         parse_description,
         {small_table(), small_journal(),
          R"({"format":"scatterscope-array","version":1,"data":{"bytes":1,"crc32":7,"ending":".csv"}})"
          "\n1"}},
        {"model", parse_model, {small_model()}},
        {"profile",
         parse_profile,
         {R"({"format": "scatterscope-profile", "version": 1, "machine": {"cores": 2, "peak_gflops": 9}, "runs": [
            {"backend": "cuda", "threads": 2, "shape": [1, 3, 8, 8], "steps": ["scatter:J=2"], "samples_ms": [1, 2.5], "upload_samples_ms": [1], "stages": [{"name": "FFT", "ms": 1}]},
            {"backend": "cpu", "threads": 1, "shape": [1, 3, 8, 8], "steps": ["scatter:J=2"], "samples_ms": [3], "flops": 1e9, "bytes": 8, "order_ms": [1, 1, 1]},
            {"backend": "cpu", "threads": 1, "shape": [2, 3, 8, 8], "steps": [], "skipped": "no"}]})",
          R"({"format": "scatterscope-profile", "version": 2, "baseline": 4, "budget_ms": 2, "runs": [
            {"id": 4, "backend": "cpu", "threads": 2, "shape": [1, 3, 57, 57], "steps": ["resize:size=58", "scatter:J=1"], "samples_ms": [1, 2, 3], "setup_ms": 200,
             "parts": [{"name": "FFT", "step": "scatter", "order": 1, "scale": 0, "ms": 1, "samples_ms": [1, 2, 1], "ffts": [8, 62, 62], "flops": 9, "bytes": 9}, {"name": "idle", "ms": 1, "samples_ms": [1, 1, 0]}],
             "timeline": {"ms": 2, "keys": [{"name": "FFT"}], "tracks": [{"name": "thread 1", "spans": [0, 5, 70]}]}}]})"}}};
    return targets;
}

}  // namespace scatterscope::test
