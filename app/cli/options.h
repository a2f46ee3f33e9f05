#pragma once

// The options that commands are made of.

#include <CLI/CLI.hpp>

#include "app/cli/commands.h"
#include "engine/core/text.h"

namespace scatterscope::cli {

/// As in "--non-finite" for "non_finite".
std::string option_name(const std::string& key);

void add_words(CLI::App& command, const std::string& name, const std::vector<std::string>& choices,
               const std::function<void(const std::string&)>& store, const std::string& help);

/// An option whose words stand for an enumeration's values, in order.
template <class Enum, std::size_t Count>
void add_choice(CLI::App& command, const std::string& name, Enum& target,
                const std::array<const char*, Count>& words, const std::string& help) {
    const auto store = [&target, words](const std::string& word) {
        target = value_named<Enum>(word, words).value_or(Enum{});
    };
    add_words(command, name, {words.begin(), words.end()}, store, help);
}

/// CLI11's own range lets NaN through.
std::function<std::string(const std::string&)> number_within(double least, double most);

CLI::App& add_pipeline_command(CLI::App& program, const std::string& name, const std::string& help,
                               Arguments& arguments);
CLI::App& add_data_set_command(CLI::App& program, const std::string& name, const std::string& help,
                               Arguments& arguments);

CLI::App& add_pipeline_options(CLI::App& command, Arguments& arguments);
void add_backend_options(CLI::App& command, Arguments& arguments);
void add_scoring_options(CLI::App& command, Arguments& arguments);
void add_training_options(CLI::App& command, Arguments& arguments);
void add_prediction_options(CLI::App& command, Arguments& arguments);
void add_synthesis_options(CLI::App& command, Arguments& arguments);
void add_denoising_options(CLI::App& command, Arguments& arguments);
void add_bench_options(CLI::App& command, Arguments& arguments);

}  // namespace scatterscope::cli
