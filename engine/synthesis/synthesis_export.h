#pragma once

#include "engine/io/array_export.h"
#include "engine/render/colour_map.h"
#include "engine/synthesis/synthesizer.h"

namespace scatterscope {

/// Images that were made for one target, with all that their description records.
struct SynthesisReport {
    SynthesisReport(Request whole, Provenance source, Omission omitted, const Synthesizer& synthesizer);

    /// Of what it makes from an input at this rate, after any first `resize`.
    static double rate_after_sizing(const Request& whole, const Signature& input);

    Request request;
    Provenance provenance;
    std::optional<Index> page;  ///< Of a stack, if only that one was the target.
    double sample_rate = 0;     ///< Of signals, if it is known. It is for the caller to set.
    Omission omission;
    bool texture;
    double white_noise_loss;
    ValueRange shown;  ///< From black to white, for the originals and so for their imitations.
    std::vector<Synthesis> syntheses;
};

/// An array holds all `count` images. Otherwise several are numbered, as in OUT-1.png.
std::vector<std::filesystem::path> synthesis_files(const std::filesystem::path& output, Index count);

/// Where a run that was cut short writes, so that it replaces nothing: `output` if that is free, and
/// otherwise a name such as OUT-unfinished.png.
std::filesystem::path unfinished_output(const std::filesystem::path& output, Index count);

/// Refuses before any work is spent. `original` is the signature of one, or empty while that is not
/// known.
void require_synthesis_target(const std::filesystem::path& output, Index count, const Provenance& provenance,
                              const Signature& original = {});

/// Writes `files`, as `synthesis_files` names them, each with its description; or none of them. Numbered
/// files that have no image yet are left out.
void export_syntheses(const SynthesisReport& report, const std::vector<std::filesystem::path>& files,
                      const Job& job);

}  // namespace scatterscope
