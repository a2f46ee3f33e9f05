#include <fmt/format.h>

#include "app/cli/commands.h"
#include "engine/io/description.h"
#include "engine/synthesis/synthesis_export.h"

namespace scatterscope::cli {
namespace {

/// Reads the sides, as in "HxW", or one number for all.
Shape parse_size(std::string_view text) {
    const std::vector<Parameter> size{{.key = wording.option("size"),
                                       .kind = Parameter::Kind::AxisSizes,
                                       .minimum = 1,
                                       .maximum = 1 << 24}};
    Settings settings(size);
    settings.set_text(size.front().key, text);
    return settings.get<Sizes>(size.front().key);
}

struct Inputs {
    Inputs(const Request& request, const Provenance& provenance, const Job& job) {
        double bytes = 0;
        for (const std::filesystem::path& path : provenance.inputs) {
            job.check();
            Image image = read_image(path, provenance.options);
            if (values.empty()) {
                first = image.signature();
                fits = image.fits;
            }
            const std::string first_file = provenance.inputs.front().string();
            require_one_rate(first.sample_rate(), first_file, image.sample_rate, path.string());
            require_one_voxel_size(VoxelSize::of(first), first_file, image.voxels, path.string());
            std::ranges::for_each(trace(request.steps, image.signature()).back().warnings, say_error);
            bytes += 3 * static_cast<double>(image.values.bytes().size());  // With the target's two copies.
            require_memory(bytes, provenance.options.memory_limit, "holding the inputs",
                           "give fewer or smaller ones");
            values.push_back(std::move(image.values));
        }
    }

    std::vector<Tensor> values;
    Signature first;
    std::shared_ptr<const FitsHeader> fits;  ///< Of the first.
};

std::string summary_of(const Synthesis& synthesis, const SynthesisReport& report) {
    if (report.kind == SynthesisKind::Denoised) {
        return fmt::format("loss {:.3g}; {}", synthesis.losses.back(), synthesis.ending_in_words());
    }
    return fmt::format("seed {}: loss {:.3g}, which is {:.2g} of white noise's{}; {}", synthesis.seed,
                       synthesis.losses.back(), synthesis.losses.back() / report.white_noise_loss,
                       synthesis.psnr_db ? fmt::format(", PSNR {:.1f} dB", *synthesis.psnr_db) : "",
                       synthesis.ending_in_words());
}

/// Makes the images of each seed, and of each page if they are repaired, and writes them.
class ImageMaker {
public:
    ImageMaker(const Arguments& arguments, SynthesisOptions options, const Job& job)
        : arguments_(arguments),
          options_(std::move(options)),
          size_(arguments.size ? parse_size(*arguments.size) : Shape()),
          output_{arguments.output, arguments.count},
          inputs_(checked_request(), arguments.provenance(), job),
          report_(arguments.request(), arguments.provenance(), inputs_.first, inputs_.fits) {
        const Tensor& first = inputs_.values.front();
        output_.pages = options_.repairs() ? first.shape()[0] : 1;
        if (!arguments.noise.empty()) {
            options_.noise =
                NoiseModel::read({arguments.noise.begin(), arguments.noise.end()}, arguments.inputs.front(),
                                 first.shape(), inputs_.fits.get(), arguments.input_options);
        }
        if (options_.fill_gaps) {
            require_gaps(first);
        }
        // A refusal of a late page would waste the work on the others.
        for (Index page = 0; output_.pages > 1 && page < output_.pages; ++page) {
            try {
                std::ignore = is_blank(page) ? std::nullopt : std::optional(target_for(page, job));
            } catch (const Refusal& refusal) {
                throw refusal.after(name_of_page(page));
            }
        }
        report_.options = options_;
        output_.require_writable(report_.provenance, &report_);
    }

    void make_all(Index iterations, const Job& job) {
        const Index total = output_.count * output_.pages;
        std::string cut_short;
        for (Index number = 0; number < total && cut_short.empty(); ++number) {
            if (is_blank(number)) {
                keep_blank(number);
                continue;
            }
            try {
                start(number, job);
            } catch (const Cancelled&) {
                if (number == 0) {
                    throw;
                }
                cut_short = fmt::format("stopped after {} of {} {}s, which are kept", number, total,
                                        input_noun(report_.request.steps));
                break;
            }
            Synthesis& synthesis = report_.syntheses.back();
            synthesizer_->improve(synthesis, iterations, job.part(number, number + 1, total));
            say(name_of_page(number) + summary_of(synthesis, report_));
            if (synthesis.ending == Ending::Stopped || synthesis.ending == Ending::NotFinite) {
                cut_short = synthesis.ending_in_words();
            }
        }
        std::ranges::for_each(report_.cautions, say);
        // A stop must not reach the writing.
        for (const std::filesystem::path& file :
             (cut_short.empty() ? output_ : output_.unfinished()).write(report_, {})) {
            say(fmt::format("wrote {} and {}", file.string(), description_path(file).string()));
        }
        if (!cut_short.empty()) {
            throw std::runtime_error(cut_short);
        }
    }

private:
    /// It refuses what it can before any input is read.
    [[nodiscard]] Request checked_request() const {
        const Request request = arguments_.request();
        require_synthesizable(request, size_, options_);
        if (options_.repairs() && arguments_.inputs.size() > 1) {
            throw Refusal("--fill-gaps takes one input, whose pages may be several");
        }
        output_.require_writable(arguments_.provenance());
        return request;
    }

    [[nodiscard]] std::string name_of_page(Index number) const {
        return output_.pages > 1 ? fmt::format("page {}: ", number % output_.pages) : "";
    }

    /// Whether it is a page that is all missing, as some planes of a cube are.
    [[nodiscard]] bool is_blank(Index number) const {
        if (output_.pages == 1) {
            return false;
        }
        const Tensor page =
            copy_of_page(inputs_.values.front(), number % output_.pages).converted(DType::Float32);
        return std::ranges::all_of(page.values<float>(), [](float value) { return std::isnan(value); });
    }

    void keep_blank(Index number) {
        Shape shape = report_.original.shape();
        shape[0] = 1;
        Tensor blank(shape);
        std::ranges::fill(blank.values<float>(), NAN);
        report_.syntheses.push_back(
            {.image = std::make_shared<const Tensor>(blank.converted(report_.request.dtype)),
             .losses = {0},
             .ending = Ending::Stalled});
        say(name_of_page(number) + "every pixel is missing, and stays so");
    }

    [[nodiscard]] SynthesisTarget target_for(Index number, const Job& job) const {
        std::vector<Tensor> page;
        if (output_.pages > 1) {
            page.push_back(copy_of_page(inputs_.values.front(), number % output_.pages));
        }
        return {report_.request, page.empty() ? inputs_.values : page, options_, job};
    }

    void start(Index number, const Job& job) {
        if (!synthesizer_ || output_.pages > 1) {
            synthesizer_.reset();
            synthesizer_ = std::make_unique<Synthesizer>(target_for(number, job), size_,
                                                         output_.count * output_.pages, job);
            report_.add(*synthesizer_, name_of_page(number));
        }
        report_.syntheses.push_back(
            synthesizer_->start(arguments_.seed + static_cast<std::uint32_t>(number / output_.pages), job));
    }

    const Arguments& arguments_;
    SynthesisOptions options_;
    Shape size_;
    SynthesisOutput output_;
    Inputs inputs_;
    SynthesisReport report_;
    std::unique_ptr<Synthesizer> synthesizer_;
};

/// Whether float32 would round some of a file's stored values.
bool needs_float64(const std::filesystem::path& path, InputOptions options) {
    options.dtype = DType::Float64;
    const Image image = read_image(path, options);
    // Short unsigned samples are only divided, and come back whole.
    const bool stores_wide = image.storage.find("uint") == std::string::npos || image.storage.ends_with("32");
    return stores_wide && std::ranges::any_of(image.values.values<double>(), [](double value) {
               return std::isfinite(value) && static_cast<float>(value) != value;
           });
}

}  // namespace

void synthesize(const Arguments& arguments, const Job& job) {
    Arguments own = arguments;
    if (own.fill_gaps && own.input_options.non_finite == NonFinite::Refuse) {
        own.input_options.non_finite = NonFinite::Mask;
    }
    if (own.fill_gaps && find_backend(own.backends.front()).float64 &&
        needs_float64(own.inputs.front(), own.input_options)) {
        own.input_options.dtype = DType::Float64;
    }
    ImageMaker(own, {.fill_gaps = own.fill_gaps}, job)
        .make_all(own.iterations.value_or(default_iterations), job);
}

void denoise(const Arguments& arguments, const Job& job) {
    if (arguments.noise.empty() && !arguments.noise_sigma) {
        throw Refusal(
            "the noise must be described; give samples of it with --noise, or its standard deviation "
            "with --noise-sigma");
    }
    // Samples are read once the input's shape is known.
    const NoiseModel noise = arguments.noise_sigma ? NoiseModel::parse(*arguments.noise_sigma) : NoiseModel();
    ImageMaker(arguments, {.noise = noise}, job)
        .make_all(arguments.iterations.value_or(default_denoising_iterations), job);
}

}  // namespace scatterscope::cli
