#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "engine/core/shape.h"

namespace scatterscope {

/// The name of the folder that holds a listed file; empty at the top.
std::string folder_name_of(const std::string& file);

/// A file's name without its folders or its ending.
std::string stem_of(const std::string& file);

/// A file's label is its folder's name, with as much of the path as tells folders of one name apart. A stack
/// that was named as an input has a label of its own.
class Labels {
public:
    Labels() = default;
    explicit Labels(const std::vector<std::string>& files, std::set<std::string> named = {});

    [[nodiscard]] std::string of(const std::string& file, bool stack = false) const;

    /// How many labels the folders give.
    [[nodiscard]] Index count() const;

private:
    std::map<std::string, std::string> of_folder_;
    std::set<std::string> named_;
    std::map<std::string, Index> stem_uses_;
};

/// Says how the stored types line up with the classes, if they do, since a classifier would learn the type.
/// Both are given for each row, and an empty type is unknown.
std::string storage_bias(const std::vector<std::string>& classes, const std::vector<std::string>& storage);

}  // namespace scatterscope
