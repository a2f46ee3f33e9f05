#pragma once

// A long recording is read and scattered a block at a time, which gives the values of the whole.

#include "engine/io/region_reader.h"
#include "engine/pipeline/executor.h"

namespace scatterscope {

/// So that a stack of slices is read as a volume if the steps take volumes.
InputOptions reading_for(const std::vector<Step>& steps, InputOptions options);

/// As `read_image` with those options, but a long recording is left `unread` if the request can stream it.
Image open_input(const std::filesystem::path& path, const InputOptions& options, const Request& request);

/// Whether a request's frames can be written as they come: it scatters signals, and then only changes values.
bool gives_frames_in_order(const Request& request);

/// Is handed the output of such a request for some items from `page` on, and some frames from `first_frame`
/// on.
using TakeFrames = std::function<void(const Tensor& output, Index page, Index first_frame)>;
void stream_signals(const Request& request, RegionReader& reader, Executor& executor, const Job& job,
                    const TakeFrames& take);

/// The result for a recording that is `unread`. Where `means_will_do`, each map may be only its mean.
Result compute_unread(const Request& request, const Image& recording, Executor& executor, const Job& job,
                      bool means_will_do = false);

}  // namespace scatterscope
