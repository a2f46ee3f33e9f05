#pragma once

#include "engine/io/array_export.h"
#include "engine/render/colour_map.h"
#include "engine/synthesis/synthesizer.h"

namespace scatterscope {

/// Images that were made by the same steps, with all that their description records.
struct SynthesisReport {
    /// `input` is the signature of the first, and `header` its header if it is a FITS file.
    SynthesisReport(Request whole, Provenance source, const Signature& input,
                    std::shared_ptr<const FitsHeader> header);

    /// Takes in what a synthesizer of its images knows. `where` goes before its cautions, as in "page 2: ".
    void add(const Synthesizer& synthesizer, const std::string& where = {});

    Request request;
    Provenance provenance;
    Signature original;  ///< After any first `resize`.
    std::shared_ptr<const FitsHeader> fits;
    std::optional<Index> page;  ///< Of a stack, if only that one was the target.
    SynthesisOptions options;
    SynthesisKind kind = SynthesisKind::Reconstruction;
    double white_noise_loss = 0;
    std::optional<ValueRange> range;  ///< Of the originals.
    bool keeps_deep_pixels = false;   ///< Whether gaps were filled among pixels that 8 bits cannot hold.
    std::vector<std::string> cautions;
    std::vector<Synthesis> syntheses;

    /// From black to white, for the originals and so for their imitations.
    [[nodiscard]] ValueRange shown() const;
};

/// Where the images of `count` seeds go, with `pages` for each.
struct SynthesisOutput {
    /// An array holds them all, a FITS file those of one seed, and any other file one. Several are numbered,
    /// as in OUT-1.png.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;

    /// Where a run that was cut short writes, so that it replaces nothing: here if that is free, and
    /// otherwise under a name such as OUT-unfinished.png.
    [[nodiscard]] SynthesisOutput unfinished() const;

    /// Refuses before any work is spent. The report may be null while no input has been read.
    void require_writable(const Provenance& provenance, const SynthesisReport* report = nullptr) const;

    /// Writes the files, each with its description; or none of them. Those that have no image yet are left
    /// out. Returns the others.
    [[nodiscard]] std::vector<std::filesystem::path> write(const SynthesisReport& report,
                                                           const Job& job) const;

    std::filesystem::path path;
    Index count = 1;
    Index pages = 1;

private:
    [[nodiscard]] Index images_in_a_file() const;
};

}  // namespace scatterscope
