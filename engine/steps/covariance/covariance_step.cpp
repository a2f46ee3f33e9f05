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
    const auto combinations = [count](Index base) { return std::llround(std::pow(base, count)); };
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

/// A stretch of the vector.
struct Section {
    std::string_view statistic;
    Term::Kind kind;
    int wavelets;
    std::array<int, 2> fields;
};

std::vector<Section> sections_of(const CovarianceLayout& layout) {
    using enum Term::Kind;
    std::vector<Section> all;
    const auto add_parts = [&](std::string_view statistic, int wavelets, int first, int second) {
        all.push_back({statistic, RealPart, wavelets, {first, second}});
        if (!layout.isotropic) {
            all.push_back({statistic, ImaginaryPart, wavelets, {first, second}});
        }
    };
    for (int a = 0; a < layout.fields; ++a) {
        all.push_back({"mean_over_std", MeanOverDeviation, 0, {a, a}});
        all.push_back({"P00", Power, 1, {a, a}});
        all.push_back({"S1", Modulus, 1, {a, a}});
        add_parts("C01", 2, a, a);
        add_parts("C11", 3, a, a);
    }
    for (int a = 0; a < layout.fields; ++a) {
        for (int b = a + 1; b < layout.fields; ++b) {
            add_parts("C00", 1, a, b);
            add_parts("C01", 2, a, b);
            add_parts("C01", 2, b, a);
            add_parts("C11", 3, a, b);
            add_parts("C11", 3, b, a);
        }
    }
    return all;
}

/// Visits each entry's section and wavelets. An isotropic one's first orientation is zero.
template <class Visit>
void for_each_entry(const CovarianceLayout& layout, Visit visit) {
    const std::array all{choices(layout.bank, 0), choices(layout.bank, 1), choices(layout.bank, 2),
                         choices(layout.bank, 3)};
    for (const Section& section : sections_of(layout)) {
        for (const Choice& chosen : all.at(section.wavelets)) {
            if (!layout.isotropic || chosen[0] % layout.bank.orientations == 0) {
                visit(section, chosen);
            }
        }
    }
}

/// Of C01 and C11 together, for one field or for two in one order.
Index modulus_covariances(const FilterBank& bank) {
    const Index pairs = bank.scales * (bank.scales + 1) / 2 * bank.orientations * bank.orientations;
    return pairs + pairs * (bank.scales + 2) / 3 * bank.orientations;
}

void require_fields_fit(const CovarianceLayout& layout, Index pages) {
    constexpr double most = 500'000;
    if (layout.cross && layout.fields < 2) {
        throw Refusal("to cross channels it needs several, and the input has only one",
                      pages > 1 ? Remedy{"axes", {"chw"}, " if its pages are bands"}
                                : Remedy{"covariance.cross", {"auto"}},
                      "cross");
    }
    const auto fields = static_cast<double>(layout.fields);
    const double count = fields * (fields + 1) / 2 * static_cast<double>(layout.bank.wavelet_count()) +
                         fields * fields * static_cast<double>(modulus_covariances(layout.bank));
    if (count > most) {
        throw Refusal(fmt::format("J={} and L={} make {} covariances{}, and the most is {}; lower L or J",
                                  layout.bank.scales, layout.bank.orientations, count,
                                  layout.cross ? fmt::format(" across {} channels", fields) : "", most),
                      "L");
    }
}

Signature covariance_output(const Settings& settings, Signature input) {
    input.require_images();
    const CovarianceLayout layout(settings, input.axes[1].length);
    require_scales_fit(layout.bank.scales, input.lengths(Axis::Role::Space));
    require_fields_fit(layout, input.axes[0].length);
    for (Axis& axis : std::span(input.axes).last(2)) {
        axis = axis.averaged();
    }
    input.axes[1].length /= layout.fields;
    input.add_paths(layout.entries());
    return input;
}

StepTraits covariance_traits(const Settings& settings) {
    const CovarianceLayout layout(settings, 2);  // The fewest channels that can be crossed.
    return {.global = true,
            .periodic = !layout.smooth_border,
            .couples_channels = layout.cross,
            .path_count = layout.entry_count()};
}

std::vector<Path> covariance_paths(const Settings& settings, Index count) {
    CovarianceLayout layout(settings, 2);
    while (layout.cross && layout.entry_count() < count) {
        ++layout.fields;
    }
    return layout.entries();
}

/// A product counts only the frequencies up to about twice its wavelet's centre.
double covariance_flops(const Settings& settings, const Shape& input) {
    const CovarianceLayout layout(settings, input[1]);
    const FilterBank& bank = layout.bank;
    const auto points = static_cast<double>(input[2] * input[3]);
    const auto fields = static_cast<double>(layout.fields);
    const auto wavelets = static_cast<double>(bank.wavelet_count());
    const auto angles = static_cast<double>(bank.orientations);
    double total = ((layout.smooth_border ? 2 : 1) + 2 * wavelets) * 5 * points * std::log2(points) +
                   6 * wavelets * points;
    for (Index j = 0; j < bank.scales; ++j) {
        const double moduli = angles * static_cast<double>(j + 1);
        const double products = (fields + 1) / 2 + fields * (moduli + moduli * (moduli + angles) / 2);
        total += angles * products * 10 * points / static_cast<double>(power_of_two(2 * j));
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
        .masks = MaskPolicy::Honours,
        .parameters =
            {declare("J", "Scales J", "The number of scales; 2^J pixels must fit in the image",
                     {.kind = Integer, .default_value = Index{2}, .minimum = 1, .maximum = 16}),
             declare("L", "Angles L", "The number of orientations at each scale",
                     {.kind = Integer, .default_value = Index{4}, .minimum = 1, .maximum = 64}),
             declare("isotropic", "Isotropic",
                     "Average over the first orientation, and drop the imaginary parts",
                     {.default_value = false}),
             declare(
                 "border", "Border",
                 "Smooth away the jumps between opposite edges, or take the image as periodic",
                 {.kind = Choice, .default_value = std::string("smooth"), .choices = {"smooth", "periodic"}}),
             declare("cross", "Across channels",
                     "Describe the channels together, with entries for each pair of them; auto does "
                     "so only when an image is made from the statistics",
                     {.kind = Choice,
                      .default_value = std::string("auto"),
                      .choices = {"auto", "true", "false"}})},
        .starting_settings = "J=4",
        .output = covariance_output,
        .flops = covariance_flops,
        .traits = covariance_traits,
        .paths = covariance_paths};
    return definition;
}

CovarianceLayout::CovarianceLayout(const Settings& settings, Index channels)
    : bank{settings.get<Index>("J"), settings.get<Index>("L")},
      isotropic(settings.get<bool>("isotropic")),
      smooth_border(settings.get<std::string>("border") == "smooth"),
      cross(settings.get<std::string>("cross") == "true"),
      fields(cross ? channels : 1) {}

Index CovarianceLayout::product_count() const {
    Index count = 0;
    for (Index j = 0; j < bank.scales; ++j) {
        count += bank.orientations * signal_count(j) * signal_count(j);
    }
    return count;
}

Index CovarianceLayout::field_entry_count() const {
    const Index parts = 2 * bank.wavelet_count() + (isotropic ? 1 : 2) * modulus_covariances(bank);
    return 1 + parts / (isotropic ? bank.orientations : 1);
}

Index CovarianceLayout::entry_count() const {
    const Index of_pair = bank.wavelet_count() + 2 * modulus_covariances(bank);
    return fields * field_entry_count() +
           fields * (fields - 1) / 2 * (isotropic ? of_pair / bank.orientations : 2 * of_pair);
}

std::vector<Path> CovarianceLayout::entries() const {
    std::vector<Path> all;
    for_each_entry(*this, [&](const Section& section, const Choice& chosen) {
        const auto& [statistic, kind, count, of] = section;
        const std::string_view part = kind == Term::Kind::RealPart ? "re" : "im";
        Path& entry =
            all.emplace_back(Path{std::vector<Wavelet>(count), statistic,
                                  kind >= Term::Kind::RealPart ? part : "", isotropic && count > 0});
        std::ranges::transform(std::span(chosen).first(count), entry.wavelets.begin(),
                               [this](int number) { return bank.wavelet(number); });
        if (cross) {
            entry.channels.assign(of.begin(), of.end() - (of[0] == of[1] ? 1 : 0));
        }
    });
    return all;
}

MomentLists::MomentLists(const CovarianceLayout& layout)
    : counts{.fields = static_cast<int>(layout.fields),
             .angles = static_cast<int>(layout.bank.orientations),
             .wavelets = static_cast<int>(layout.bank.wavelet_count()),
             .product_count = static_cast<int>(layout.product_count()),
             .entry_count = static_cast<int>(layout.entry_count()),
             .field_entries = static_cast<int>(layout.field_entry_count()),
             .terms_per_entry = layout.isotropic ? static_cast<int>(layout.bank.orientations) : 1,
             .moduli = static_cast<int>(layout.modulus_count())},
      entry_of(2 * layout.product_count(), -1) {
    const int angles = counts.angles;
    for (int wavelet = 0, first_product = 0; wavelet < counts.wavelets; ++wavelet) {
        const int scale = wavelet / angles;
        const auto signals = static_cast<int>(layout.signal_count(scale));
        by_wavelet.push_back({first_product, signals, scale * counts.fields * angles + wavelet % angles});
        first_product += signals * signals;
    }
    const MomentTables places = on_host();
    for (int modulus = 0; modulus < counts.moduli; ++modulus) {
        powers.push_back(
            places.product(places.wavelet_of(modulus), places.field_of(modulus), places.field_of(modulus)));
    }
    for_each_entry(layout, [&, entry = 0](const Section& section, Choice chosen) mutable {
        const auto [f, g] = section.fields;
        for (int turn = 0; turn < counts.terms_per_entry; ++turn) {
            const auto signal = [&](int field, int wavelet) {
                return counts.fields + places.modulus(field, wavelet);
            };
            const Term term =
                std::array<Term, 3>{{{section.kind, chosen[0], f, g},
                                     {section.kind, chosen[1], f, signal(g, chosen[0])},
                                     {section.kind, chosen[2], signal(f, chosen[0]), signal(g, chosen[1])}}}
                    .at(std::max(section.wavelets - 1, 0));
            terms.push_back(term);
            if (term.kind == Term::Kind::Power || term.kind >= Term::Kind::RealPart) {
                entry_of[2 * places.product(term.wavelet, term.first, term.second) +
                         (term.kind == Term::Kind::ImaginaryPart ? 1 : 0)] = entry;
            }
            for (int& wavelet : chosen) {
                wavelet += (wavelet + 1) % angles - wavelet % angles;
            }
        }
        ++entry;
    });
}

double MomentLists::estimated_bytes(const CovarianceLayout& layout) {
    return static_cast<double>(layout.product_count()) * 2 * (sizeof(Term) + sizeof(int));
}

}  // namespace scatterscope
