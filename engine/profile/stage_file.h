#pragma once

// How a profile holds a run's stages and its timeline, and the checked numbers that all of it is made of.

#include "engine/io/json.h"
#include "engine/profile/profile.h"

namespace scatterscope {

void describe_stages(const Run& run, Json& json);
void read_stages(const Json& json, Run& run);

template <class T>
void put_unless_default(Json& json, const char* key, const T& value) {
    if (value != T()) {
        json[key] = value;
    }
}

// These refuse a value that is impossible. One that is left out is zero or empty.
void require_range(double value, double least, double most, const char* key);
double amount(const Json& json, const char* key, double most = 1e40);
std::vector<double> numbers(const Json& json, const char* key, double least);
Shape lengths(const Json& json, const char* key);

}  // namespace scatterscope
