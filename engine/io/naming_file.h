#pragma once

#include <filesystem>
#include <string>

#include "engine/core/errors.h"

namespace scatterscope {

/// Returns what `read` does, and puts the file's name before any refusal, so that a reader can just say "it".
template <class Read>
auto naming_file(const std::filesystem::path& path, Read read) {
    try {
        return read();
    } catch (const Refusal& refusal) {
        throw Refusal("cannot read '" + path.string() + "': " + refusal.what());
    }
}

}  // namespace scatterscope
