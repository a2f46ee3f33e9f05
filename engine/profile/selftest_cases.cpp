#include <fmt/format.h>
#include <fmt/ranges.h>

#include "engine/core/text.h"
#include "engine/profile/selftest.h"
#include "engine/rivals/rivals.h"

namespace scatterscope {
namespace {

using Steps = std::vector<std::string>;

void add_scattering(std::vector<SelfTestCase>& cases) {
    for (const Shape& shape : {Shape{2, 2, 16, 16}, Shape{1, 3, 19, 37}, Shape{1, 1, 75, 10}}) {
        for (const char* const settings :
             {"J=1,L=9", "J=2,L=3", "J=3,L=2", "J=3,L=2,order=1", "J=2,order=0", "J=2,L=2,border=zero",
              "J=3,L=2,oversampling=1", "J=2,L=1,oversampling=2"}) {
            cases.push_back({shape, {fmt::format("scatter:{}", settings)}});
        }
    }
    cases.push_back({{1, 1, 32, 32}, {"scatter"}});
    cases.push_back({{1, 2, 17, 20}, {"scatter:J=3,L=2,order=3"}});
    cases.push_back({{1, 1, 14, 11}, {"scatter:L=3,sigma=1.1,xi=0.6,slant=0.7"}});
    cases.push_back({{2, 3, 12, 9}, {"scatter:L=2"}, Layout::ChannelsLast});
    cases.push_back({{1, 2, 32, 16}, {"scatter:J=4,L=2,border=periodic"}});
    cases.push_back({{1, 1, 24, 28}, {"scatter:L=2,pre_pad=true"}});
    cases.push_back({{1, 1, 560, 8}, {"scatter:J=3,L=2"}});
    cases.push_back({{1, 1, 8, 380}, {"scatter:J=2,L=2"}});
    cases.push_back({{3, 1, 10, 12}, {"scatter:L=6"}});
    cases.push_back({{1, 1, 4, 6}, {"scatter:J=1,L=36"}});
    cases.push_back({{1, 2, 4, 1500}, {"scatter:J=1,L=4"}});
    cases.push_back({{1, 2, 6, 150}, {"scatter:J=1,L=2,tile=32"}, Layout::ChannelsLast});
    // On a GPU, threads share the butterflies of a prime factor over 131, and one over 509 is left to cuFFT.
    cases.push_back({{1, 2, 5, 270}, {"scatter:J=1,L=3"}});
    cases.push_back({{1, 1, 540, 6}, {"scatter:L=2"}});
    cases.push_back({{1, 1, 4, 1920}, {"scatter:L=1"}});
    cases.push_back({{1, 1, 1924, 2}, {"scatter:J=1,L=4"}});
    cases.push_back({{1, 1, 2, 1014}, {"scatter:J=1,L=1"}});
    cases.push_back({{1, 1, 2, 4604}, {"scatter:J=1,L=4"}});  // Only two of these lines fit in 227 KB.
    cases.push_back({{1, 1, 6140, 2}, {"scatter:J=1,L=4"}});
    cases.push_back({{2, 3, 2, 1038}, {"scatter:J=1,L=3"}, Layout::ChannelsLast});
    cases.push_back({{2, 1, 2076, 4}, {"scatter:L=2,border=zero"}});
    cases.push_back({{1, 1, 4, 2084}, {"scatter:L=9,border=periodic,oversampling=1"}});
}

void add_signals(std::vector<SelfTestCase>& cases) {
    for (const char* const settings :
         {"J=5,Q=4", "J=6,Q=1,gain=kymatio", "J=4,Q=3,Q2=2,T=21", "J=3,Q=2,T=100,oversampling=3,border=zero",
          "J=4,Q=2,average=global,gain=kymatio", "J=4,Q=2,order=1", "J=3,order=0"}) {
        cases.push_back({{2, 1, 301}, {fmt::format("scatter1d:{}", settings)}});
    }
    // These are shorter than a vector once they are subsampled.
    cases.push_back({{1, 2, 16}, {"scatter1d:J=4,Q=2"}});
    cases.push_back({{3, 1, 3}, {"scatter1d:J=1,Q=1"}});
    // The processor takes these in blocks.
    cases.push_back({{1, 1, 5000}, {"scatter1d:J=3,Q=1"}});
    cases.push_back({{1, 2, 4100}, {"scatter1d:J=3,Q=1,border=zero,average=global"}});
    cases.push_back({{2, 3, 90}, {"scatter1d:J=3,Q=2"}, Layout::ChannelsLast});
    cases.push_back(
        {{2, 2, 130},
         {"resize:size=200,dims=1,mode=linear", "scatter1d:J=4,Q=2", "pool:mode=avg,size=4,dims=1"},
         Layout::ChannelsLast});
}

void add_volumes(std::vector<SelfTestCase>& cases) {
    // Even sides have Nyquist planes, and the coarse filters skip most of a long side's frequencies.
    cases.push_back({{1, 1, 8, 10, 12}, {"scatter3d"}});
    cases.push_back({{2, 1, 5, 7, 9}, {"scatter3d:J=1,L=2,border=periodic"}});
    cases.push_back({{1, 1, 6, 9, 4}, {"scatter3d:J=1,L=5,sigma=0.6,powers=0.8x3,order=1"}});
    cases.push_back({{1, 1, 20, 37, 19}, {"scatter3d:J=2,L=1,sigma=1.5,powers=1"}});
    cases.push_back({{1, 2, 1, 3, 1}, {"scatter3d:J=0,L=1"}});
    cases.push_back({{2, 3, 4, 6, 5}, {"scatter3d:J=1,L=1"}, Layout::ChannelsLast});
    cases.push_back({{1, 2, 3, 9, 8}, {"resize:size=6,dims=3,mode=linear", "scatter3d:J=1,L=1", "log"}});
}

void add_statistics(std::vector<SelfTestCase>& cases) {
    for (const char* const step :
         {"scatter:L=3,average=global", "scatter:J=3,L=2,oversampling=1,border=zero,average=global",
          "covariance:J=2,L=3", "covariance:J=3,L=2,isotropic=true", "covariance:J=2,L=2,border=periodic"}) {
        cases.push_back({{1, 1, 19, 37}, {step}});
        cases.push_back({{2, 3, 12, 9}, {step}, Layout::ChannelsLast});
    }
    cases.push_back({{1, 1, 16, 20}, {"scatter:L=2,pre_pad=true,average=global"}});
    cases.push_back({{1, 1, 16, 8}, {"scatter:L=2,border=periodic,average=global"}});
    cases.push_back({{1, 2, 18, 13}, {"covariance:J=2,L=3,cross=true"}});
    cases.push_back({{2, 3, 12, 9}, {"covariance:L=2,isotropic=true,cross=true"}, Layout::ChannelsLast});
    // On a GPU, these sums take several blocks, and the last is on cuFFT.
    cases.push_back({{1, 2, 70, 66}, {"covariance:J=2,L=1"}});
    cases.push_back({{1, 2, 70, 66}, {"scatter:L=1,average=global"}});
    cases.push_back({{1, 2, 4, 2076}, {"scatter:L=1,average=global"}});
}

void add_windows(std::vector<SelfTestCase>& cases) {
    const Steps steps{"pool:kernel=2",
                      "pool:kernel=3,stride=2,padding=1,ceil_mode=true",
                      "pool:kernel=2,stride=1,padding=1,dilation=2",
                      "pool:size=3",
                      "pool:mode=avg,kernel=3,stride=2,padding=1,ceil_mode=true",
                      "pool:mode=avg,kernel=2,stride=3,padding=1,count_include_pad=false",
                      "pool:mode=avg,kernel=2,stride=1,divisor=3",
                      "pool:mode=avg,size=4",
                      "resize:mode=nearest,scale=1.7",
                      "resize:mode=nearest-exact,size=4",
                      "resize:mode=linear,scale=0.7",
                      "resize:mode=linear,size=9,align_corners=true",
                      "resize:mode=linear,size=2,antialias=true",
                      "resize:mode=cubic,scale=1.5,recompute_scale=true",
                      "resize:mode=cubic,size=3,antialias=true",
                      "resize:mode=area,size=2"};
    const std::vector<std::pair<Index, Shape>> inputs{
        {1, {2, 3, 2, 70}}, {2, {2, 3, 11, 37}}, {2, {1, 19, 6, 5}}, {3, {2, 2, 4, 5, 9}}};
    for (const auto& [dims, shape] : inputs) {
        for (const std::string& step : steps) {
            for (const Layout layout : {Layout::ChannelsFirst, Layout::ChannelsLast}) {
                cases.push_back({shape, {fmt::format("{},dims={}", step, dims)}, layout});
            }
        }
    }
    for (const char* const step :
         {"pool:size=1", "pool:kernel=2x27,stride=1x9", "pool:kernel=9,stride=5", "pool:mode=avg,size=1",
          "resize:mode=cubic,size=4x9,antialias=true", "resize:mode=linear,size=70x2500"}) {
        for (const Layout layout : {Layout::ChannelsFirst, Layout::ChannelsLast}) {
            cases.push_back({{1, 2, 30, 61}, {step}, layout});
        }
    }
    // On a GPU, several blocks share each of these windows.
    for (const char* const mode : {"max", "avg"}) {
        const auto global = [&](Index dims) {
            return fmt::format("pool:mode={},size=1,dims={}", mode, dims);
        };
        cases.push_back({{1, 2, 1, 40'000}, {global(1)}});
        cases.push_back({{1, 2, 250, 301}, {global(2)}});
        cases.push_back({{1, 9, 70, 61}, {global(2)}, Layout::ChannelsLast});
        cases.push_back({{1, 1, 90, 3, 130}, {global(3)}});
    }
}

}  // namespace

std::vector<Step> SelfTestCase::parsed_steps() const {
    std::vector<Step> parsed = parse_steps(steps);
    if (ends_in_network(parsed)) {
        const Settings large = std::exchange(parsed.back().settings, Settings(small_net_step().parameters));
        parsed.back().definition = &small_net_step();
        parsed.back().settings.set("model", is_resnet(large) ? "small-resnet" : "small");
        parsed.back().settings.set("stride", large.value("stride"));
    }
    return parsed;
}

std::string SelfTestCase::description() const {
    return fmt::format("{} {}{} {}", format_shape(shape), name_of(layout, layout_names),
                       masked ? " masked" : "", fmt::join(steps, " "));
}

std::vector<SelfTestCase> selftest_cases() {
    std::vector<SelfTestCase> cases;
    add_scattering(cases);
    add_signals(cases);
    add_volumes(cases);
    add_statistics(cases);
    add_windows(cases);
    for (const StepDefinition* const step : step_definitions()) {
        if (step->role == StepRole::Pointwise) {
            cases.push_back({{2, 3, 11, 37}, {step->name}});
            cases.push_back({{2, 3, 5, 6}, {step->name}, Layout::ChannelsLast});
        }
    }
    for (const Shape& shape : {Shape{2, 3, 16, 16}, Shape{1, 1, 17, 30}, Shape{3, 1, 1, 97},
                               Shape{1, 2, 6, 1}, Shape{2, 1, 1, 1}}) {
        cases.push_back({shape, {"fft"}});
    }
    for (const Layout layout : {Layout::ChannelsFirst, Layout::ChannelsLast}) {
        cases.push_back({{2, 3, 19, 24}, {"resize:size=20x32", "scatter:L=2,average=global"}, layout, true});
        cases.push_back({{1, 2, 12, 16}, {"scatter:L=2,border=periodic"}, layout, true});
        cases.push_back({{2, 2, 19, 24}, {"covariance:L=3"}, layout, true});
        cases.push_back({{2, 2, 16, 21}, {"covariance:L=2,border=periodic,cross=true"}, layout, true});
        cases.push_back({{1, 3, 22, 22}, {"net"}, layout});
        cases.push_back({{5, 3, 22, 22}, {"net"}, layout});
        cases.push_back({{2, 3, 13, 22}, {"net:model=resnet18"}, layout});
        cases.push_back({{2, 3, 13, 22}, {"net:model=resnet18,stride=4"}, layout});
        cases.push_back({{2, 3, 9, 30}, {"resize:size=22,mode=cubic", "net"}, layout});
        cases.push_back({{3, 2, 21, 30},
                         {"resize:size=16x24,mode=cubic", "scatter:L=2", "pool:mode=avg,kernel=2"},
                         layout});
        cases.push_back(
            {{3, 2, 21, 30}, {"pool:kernel=3,stride=2", "pool:kernel=2", "resize:size=9x8"}, layout});
    }
    return cases;
}

}  // namespace scatterscope
