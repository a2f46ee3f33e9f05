#pragma once

#include <string>
#include <vector>

#include "engine/core/shape.h"

namespace scatterscope {

// The two stages in which a thread does no work: it had nothing to do, or it had no core.
inline constexpr auto idle_stage = "idle";
inline constexpr auto scheduling_stage = "scheduling";

/// Where in a call some time was spent. What does not apply is empty or `none`.
struct StageKey {
    static constexpr Index none = -1;

    std::string name;  ///< The kind of work, as in "FFT", or a network's layer.
    std::string step;
    Index order = none;
    Index scale = none;  ///< Of a path's last wavelet.

    [[nodiscard]] bool is_work() const { return name != idle_stage && name != scheduling_stage; }

    bool operator==(const StageKey&) const = default;
};

struct Stage {
    StageKey key;
    double ms = 0;                   ///< The median of the samples.
    std::vector<double> samples_ms;  ///< One for each instrumented call.
    Shape shape;                     ///< Of its output, for a network's layer.
    Shape ffts;                      ///< The number of signals, and their lengths.
    double flops = 0;
    double bytes = 0;
    bool shares_count = false;  ///< Whether those two are its share, by time, of work that others do too.

    bool operator==(const Stage&) const = default;
};

/// What each thread or stream did during one call, in milliseconds from its start.
struct Timeline {
    struct Span {
        Index key;  ///< In `keys`.
        double start_ms;
        double end_ms;

        bool operator==(const Span&) const = default;
    };

    struct Track {
        std::string name;
        std::vector<Span> spans;  ///< In order of time. It was idle between them.

        bool operator==(const Track&) const = default;
    };

    double ms = 0;
    std::vector<StageKey> keys;
    std::vector<Track> tracks;
    bool complete = true;  ///< False if the later spans found no room.

    bool operator==(const Timeline&) const = default;
};

}  // namespace scatterscope
