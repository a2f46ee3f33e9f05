#pragma once

#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace scatterscope {

/// A setting that would let a request through.
struct Remedy {
    std::string key;                  ///< An option's, as in "non_finite", or a step's, as in "scatter.tile".
    std::vector<std::string> values;  ///< Any of them will do. The first is the best.
    std::string purpose;              ///< Ends the advice, as in " for one channel".

    /// In the front end's terms, as in "choose --non-finite mask".
    [[nodiscard]] std::string text() const;
};

/// How a front end speaks of options. Each sets its own as it starts, before any thread.
struct Wording {
    std::string (*option)(const std::string& key);
    std::string (*advice)(const std::string& key, const std::vector<std::string>& values);
};
extern Wording wording;

/// A request that cannot be met as it stands. The message names the cause and says what would work.
class Refusal : public std::runtime_error {
public:
    explicit Refusal(const std::string& message, std::string key = {})
        : Refusal(message, Remedy(), std::move(key)) {}
    Refusal(const std::string& cause, Remedy remedy, std::string key = {})
        : std::runtime_error(remedy.key.empty() ? cause : cause + "; " + remedy.text()),
          cause_(cause),
          remedy_(std::move(remedy)),
          key_(std::move(key)) {}

    /// The step parameter at fault, if there is one.
    [[nodiscard]] const std::string& key() const { return key_; }
    /// It has no key if there is none.
    [[nodiscard]] const Remedy& remedy() const { return remedy_; }

    /// With words before its message. That is worded anew, since a module does not know the front end.
    [[nodiscard]] Refusal after(const std::string& words) const { return {words + cause_, remedy_, key_}; }

private:
    std::string cause_;
    Remedy remedy_;
    std::string key_;
};

/// Unwinds a job that was asked to stop. It is not a failure.
class Cancelled : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

}  // namespace scatterscope
