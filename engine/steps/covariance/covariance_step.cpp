#include "engine/steps/covariance/covariance_step.h"

#include <fmt/format.h>

#include "engine/core/errors.h"
#include "engine/steps/scatter/scatter_step.h"

namespace scatterscope {
namespace {

/// The numbers of up to three wavelets.
using Choice = std::array<int, 3>;

/// Every choice of `count` wavelets whose scales never fall: by scales, then by angles, the last fastest.
std::vector<Choice> choices(const FilterBank& bank, int count) {
    const auto digits = [count](Index number, Index base) {
        Choice found{};
        for (int place = count - 1; place >= 0; --place, number /= base) {
            found[place] = static_cast<int>(number % base);
        }
        return found;
    };
    const auto combinations = [count](Index base) { return std::lround(std::pow(base, count)); };
    std::vector<Choice> all;
    for (Index scales = 0; scales < combinations(bank.scales); ++scales) {
        const Choice j = digits(scales, bank.scales);
        const Index turns =
            std::is_sorted(j.begin(), j.begin() + count) ? combinations(bank.orientations) : 0;
        for (Index angles = 0; angles < turns; ++angles) {
            Choice& chosen = all.emplace_back(digits(angles, bank.orientations));
            std::ranges::transform(chosen, j, chosen.begin(), [&](int l, int scale) {
                return static_cast<int>(scale * bank.orientations + l);
            });
        }
    }
    return all;
}

/// A stretch of the vector, after its first entry.
struct Section {
    std::string_view statistic;
    std::string_view part;
    int wavelets;
};

constexpr std::array<Section, 6> sections{
    {{"P00", "", 1}, {"S1", "", 1}, {"C01", "re", 2}, {"C01", "im", 2}, {"C11", "re", 3}, {"C11", "im", 3}}};

/// Where choice `number` falls among the isotropic ones, whose first orientation is zero.
Index isotropic_number(Index number, const Choice& chosen, int count, Index orientations) {
    Index place = number / std::lround(std::pow(orientations, count));
    for (int next = 1; next < count; ++next) {
        place = place * orientations + wrap(chosen[next] - chosen[0], orientations);
    }
    return place;
}

Signature covariance_output(const Settings& settings, Signature input) {
    constexpr Index most_products = 500'000;
    input.require_images();
    const CovarianceLayout layout(settings);
    require_scales_fit(layout.bank.scales, input.lengths(Axis::Role::Space));
    if (layout.product_count() > most_products) {
        throw Refusal(
            fmt::format("J={} and L={} make {} covariances, and the most is {}; lower L or J",
                        layout.bank.scales, layout.bank.orientations, layout.product_count(), most_products),
            "L");
    }
    for (Axis& axis : std::span(input.axes).last(2)) {
        axis = axis.resampled(1, Placement::of_cells(static_cast<double>(axis.length)));
    }
    input.add_paths(layout.entries());
    return input;
}

StepTraits covariance_traits(const Settings& settings) {
    const CovarianceLayout layout(settings);
    return {.global = true, .periodic = !layout.smooth_border, .path_count = layout.entry_count()};
}

/// A product counts only the frequencies up to about twice its wavelet's centre.
double covariance_flops(const Settings& settings, const Shape& input) {
    const CovarianceLayout layout(settings);
    const FilterBank& bank = layout.bank;
    const auto points = static_cast<double>(input[2] * input[3]);
    const auto wavelets = static_cast<double>(bank.wavelet_count());
    const auto angles = static_cast<double>(bank.orientations);
    double total = ((layout.smooth_border ? 2 : 1) + 2 * wavelets) * 5 * points * std::log2(points) +
                   6 * wavelets * points;
    for (Index j = 0; j < bank.scales; ++j) {
        const double signals = angles * static_cast<double>(j + 1);
        total += angles * (1 + signals + signals * (signals + angles) / 2) * 10 * points /
                 static_cast<double>(power_of_two(2 * j));
    }
    return total * static_cast<double>(leading_count(input, 2));
}

}  // namespace

const StepDefinition& covariance_step() {
    using enum Parameter::Kind;
    static const StepDefinition definition{
        .name = "covariance",
        .title = "Covariance",
        .help = "The scattering covariance, or scattering spectra, of each whole image",
        .role = StepRole::Transform,
        .space_axes = 2,
        .parameters = {declare("J", "Scales J", "The number of scales; 2^J pixels must fit in the image",
                               {.kind = Integer, .default_value = Index{2}, .minimum = 1, .maximum = 16}),
                       declare("L", "Angles L", "The number of orientations at each scale",
                               {.kind = Integer, .default_value = Index{4}, .minimum = 1, .maximum = 64}),
                       declare("isotropic", "Isotropic",
                               "Average over the first orientation, and drop the imaginary parts",
                               {.default_value = false}),
                       declare("border", "Border",
                               "Smooth away the jumps between opposite edges, or take the image as periodic",
                               {.kind = Choice,
                                .default_value = std::string("smooth"),
                                .choices = {"smooth", "periodic"}})},
        .starting_settings = "J=4",
        .output = covariance_output,
        .flops = covariance_flops,
        .traits = covariance_traits,
        .paths = [](const Settings& settings) { return CovarianceLayout(settings).entries(); }};
    return definition;
}

CovarianceLayout::CovarianceLayout(const Settings& settings)
    : bank{settings.get<Index>("J"), settings.get<Index>("L")},
      isotropic(settings.get<bool>("isotropic")),
      smooth_border(settings.get<std::string>("border") == "smooth") {}

Index CovarianceLayout::product_count() const {
    const Index pairs = bank.scales * (bank.scales + 1) / 2 * bank.orientations * bank.orientations;
    return bank.wavelet_count() + pairs + pairs * (bank.scales + 2) / 3 * bank.orientations;
}

Index CovarianceLayout::entry_count() const {
    return 1 +
           (isotropic ? (product_count() + bank.wavelet_count()) / bank.orientations : 2 * product_count());
}

std::vector<Path> CovarianceLayout::entries() const {
    std::vector<Path> all{{.statistic = "mean_over_std"}};
    for (const auto& [statistic, part, count] : sections) {
        for (const Choice& chosen : choices(bank, count)) {
            if (isotropic && (part == "im" || chosen[0] % bank.orientations != 0)) {
                continue;
            }
            Path& entry = all.emplace_back(Path{std::vector<Wavelet>(count), statistic, part, isotropic});
            std::ranges::transform(std::span(chosen).first(count), entry.wavelets.begin(),
                                   [this](int number) { return bank.wavelet(number); });
        }
    }
    return all;
}

MomentLists::MomentLists(const CovarianceLayout& layout)
    : wavelets(static_cast<int>(layout.bank.wavelet_count())),
      terms_per_entry(layout.isotropic ? static_cast<int>(layout.bank.orientations) : 1),
      terms(layout.entry_count() * terms_per_entry),
      entry_of(2 * layout.product_count() + wavelets, -1),
      use_starts((wavelets + 1) * wavelets + 1) {
    const int plane = wavelets;
    std::array<int, 4> first_product{};
    for (int count = 1; count <= 3; ++count) {
        first_product[count] = static_cast<int>(products.size());
        for (const auto& [a, b, c] : choices(layout.bank, count)) {
            products.push_back(
                std::array<Product, 3>{{{plane, plane, a, 1}, {plane, a, b, 0}, {a, b, c, 1}}}[count - 1]);
        }
    }
    Index first_entry = 1;
    for (const auto& [statistic, part, count] : sections) {
        const std::vector<Choice> all =
            layout.isotropic && part == "im" ? std::vector<Choice>() : choices(layout.bank, count);
        for (Index number = 0; number < std::ssize(all); ++number) {
            const Index of_product = 2 * (first_product[count] + number) + (part == "im" ? 1 : 0);
            const Index moment = statistic == "S1" ? 2 * std::ssize(products) + number : of_product;
            const Index entry =
                first_entry +
                (layout.isotropic ? isotropic_number(number, all[number], count, terms_per_entry) : number);
            entry_of[moment] = static_cast<int>(entry);
            terms[entry * terms_per_entry + all[number][0] % terms_per_entry] = static_cast<int>(moment);
        }
        first_entry += std::ssize(all) / terms_per_entry;
    }
    std::vector<std::vector<ProductUse>> by_place(use_starts.size() - 1);
    for (int number = 0; number < std::ssize(products); ++number) {
        const Product& product = products[number];
        by_place[product.first * wavelets + product.wavelet].push_back({number, product.second, 0});
        by_place[product.second * wavelets + product.wavelet].push_back({number, product.first, 1});
    }
    for (std::size_t place = 0; place < by_place.size(); ++place) {
        uses.insert(uses.end(), by_place[place].begin(), by_place[place].end());
        use_starts[place + 1] = static_cast<int>(uses.size());
    }
}

double MomentLists::estimated_bytes(const CovarianceLayout& layout) {
    return static_cast<double>(layout.product_count()) *
           (sizeof(Product) + 4 * sizeof(ProductUse) + 4 * sizeof(int));
}

}  // namespace scatterscope
