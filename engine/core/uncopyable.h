#pragma once

namespace scatterscope {

/// A base for whatever owns a resource by hand, or is known by its address.
struct Uncopyable {
    Uncopyable() = default;
    Uncopyable(const Uncopyable&) = delete;
    Uncopyable& operator=(const Uncopyable&) = delete;
};

/// A base for what is used through its virtual functions.
struct Interface : Uncopyable {
    virtual ~Interface() = default;
};

}  // namespace scatterscope
