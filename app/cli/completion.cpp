#include <algorithm>

#include "app/cli/program.h"
#include "engine/core/text.h"

namespace scatterscope::cli {
namespace {

using Words = std::vector<std::string>;

/// Up to and including the last of `separators`, or nothing.
std::string through_last(const std::string& word, const char* separators) {
    return word.substr(0, word.find_last_of(separators) + 1);
}

Words prefixed(const std::string& prefix, Words words) {
    for (std::string& word : words) {
        word.insert(0, prefix);
    }
    return words;
}

/// The keys that `assignments` lacks, or the values of the key that it ends with.
Words assignment_endings(const StepDefinition& step, const std::string& assignments) {
    const std::vector<std::string_view> given = split(assignments, ',');
    const bool at_value = given.back().find('=') != std::string::npos;
    Words endings;
    for (const Parameter& parameter : step.parameters) {
        const std::string key = parameter.key + "=";
        if (at_value && given.back().starts_with(key)) {
            return parameter.kind == Parameter::Kind::Switch ? Words{"false", "true"} : parameter.choices;
        }
        if (!at_value && std::ranges::none_of(given, [&](auto other) { return other.starts_with(key); })) {
            endings.push_back(key);
        }
    }
    return endings;
}

Words step_completions(const std::string& word, bool for_window) {
    Words names;
    for (const StepDefinition* const step : step_definitions()) {
        if (const std::string start = step->name + ":"; word.starts_with(start)) {
            return prefixed(through_last(word, ":,="), assignment_endings(*step, word.substr(start.size())));
        }
        if (step->role != StepRole::Rival || !for_window) {
            names.push_back(step->name + (step->parameters.empty() ? "" : ":"));
        }
    }
    return names;
}

Words value_completions(const CLI::Option& option, const std::string& word) {
    if (option.check_lname("step")) {
        return step_completions(word, false);
    }
    return prefixed(option.get_delimiter() == ',' ? through_last(word, ",") : "", choices_of(option));
}

/// The program itself, while there is none.
const CLI::App* chosen_command(const CLI::App& program, const Words& words) {
    for (const CLI::App* const command : commands_of(program)) {
        if (words.size() > 2 && words[1] == command->get_name()) {
            return command;
        }
    }
    return &program;
}

Words candidates(const CLI::App& program, const Words& words) {
    const std::string& word = words.back();
    const std::string& previous = words[words.size() - 2];
    if (!words.front().ends_with(program.get_name())) {
        if (previous == "-s" || previous == "--step") {
            return step_completions(word, true);
        }
        return word.starts_with('-') ? Words{"--help", "--step", "--version"} : Words{};
    }
    const CLI::App& command = *chosen_command(program, words);
    Words found = command_names(command);
    for (const CLI::Option* const option : command.get_options()) {
        const bool takes_value = option->get_items_expected_max() > 0;
        for (const std::string& name : names_of(*option)) {
            if (takes_value && previous == name) {
                return value_completions(*option, word);
            }
            if (takes_value && word.starts_with(name + "=")) {
                return prefixed(name + "=", value_completions(*option, word.substr(name.size() + 1)));
            }
            if (word.starts_with('-') && name.starts_with("--")) {
                found.push_back(name);
            }
        }
    }
    return found;
}

}  // namespace

Words completions(const CLI::App& program, const Words& words) {
    Words found = words.size() < 2 ? Words{} : candidates(program, words);
    std::erase_if(found, [&](const std::string& candidate) { return !candidate.starts_with(words.back()); });
    return found;
}

}  // namespace scatterscope::cli
