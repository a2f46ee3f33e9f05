#include "engine/pipeline/catalogue.h"

#include "engine/core/text.h"
#include "tests/support/arrays.h"

namespace scatterscope::test {
namespace {

using testing::HasSubstr;

Shape output_shape(const std::vector<std::string>& steps, const Shape& input) {
    return trace(parse_steps(steps), input).back().shape();
}

TEST(Step, WritesEveryKeyThatAppliesAndReadsItBack) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"scatter",
         "scatter:J=2,L=8,order=2,sigma=0.8,xi=0.75,average=local,border=reflect,oversampling=0,pre_pad="
         "false,tile=off"},
        {"resize: size = 8x9 , mode=nearest", "resize:size=8x9,mode=nearest,dims=2"},
        {"resize:scale=0.1x1.5",
         "resize:scale=0.1x1.5,mode=linear,align_corners=false,antialias=false,recompute_scale=false,dims=2"},
        {"pool:kernel=3x2",
         "pool:mode=max,kernel=3x2,stride=3x2,padding=0,dilation=1,ceil_mode=false,dims=2"},
        {"pool:mode=avg,size=7,dilation=1x1", "pool:mode=avg,size=7,dims=2"},
    };
    for (const auto& [given, written] : cases) {
        EXPECT_EQ(parse_step(given).text(), written);
        EXPECT_EQ(parse_step(written).text(), written);
    }
}

TEST(Step, EveryDefinitionStartsWithSettingsThatWork) {
    const std::vector<Shape> shapes{{1, 3, 224, 224}, {1, 2, 8000}, {1, 3, 224, 224}, {1, 1, 64, 64, 64}};
    for (const StepDefinition* definition : step_definitions()) {
        EXPECT_NO_THROW(output_shape({definition->name + ":" + definition->starting_settings +
                                      (definition->resizes ? ",size=224" : "")},
                                     shapes.at(definition->space_axes)));
    }
}

TEST(Step, RefusalsNameTheCauseAndWhatWouldWork) {
    std::vector<std::string> names;
    std::ranges::transform(step_definitions(), std::back_inserter(names), &StepDefinition::name);
    const std::vector<std::pair<std::string, std::string>> cases{
        {"blur", "there is no step 'blur'; use " + list_alternatives(names)},
        {"blur", "use resize, scatter, scatter1d, scatter3d, pool, covariance, log, fft"},
        {"scatter:border=wrap", "border must be reflect, zero or periodic, not 'wrap'"},
        {"scatter:Q=2", "there is no key 'Q'; use J, L, order"},
        {"scatter:J=0", "J must be a whole number from 1 to 16, not '0'"},
        {"scatter:J=2.5", "J must be a whole number"},
        {"scatter:J=99999999999999999999", "J must be a whole number"},
        {"scatter:order=4", "order must be a whole number from 0 to 3"},
        {"scatter:sigma=0", "sigma must be a number from 0.2 to 10, not '0'"},
        {"scatter:xi=1.5", "xi must be a number from 0.01 to 1"},
        {"scatter:slant=nan", "slant must be a number from 0.01 to 10"},
        {"scatter:J", "J has no value"},
        {"scatter:J=2,J=3", "J is given twice"},
        {"scatter:J=5", "J=5 is too large for a 20x30 image; use J from 1 to 4"},
        {"scatter:oversampling=3", "oversampling must be from 0 to J, which is 2"},
        {"scatter:border=periodic", "multiples of 2^J = 4, not 20x30; resize to 20x28"},
        {"scatter:pre_pad=true", "pre_pad needs sides that are multiples"},
        {"scatter:pre_pad=1", "pre_pad must be true or false"},
        {"resize", "size or scale is needed"},
        {"resize:size=8,scale=2", "size applies only without scale"},
        {"resize:size=8x", "size must be"},
        {"resize:size=2x3x4", "size has 3 numbers, but dims is 2"},
        {"resize:scale=nan", "scale must be a number"},
        {"resize:scale=0.01", "use a scale from 0.05"},
        {"resize:size=1000000000000", "larger than any memory"},
        {"resize:size=8,mode=nearest,antialias=true",
         "antialias applies only with mode=linear or mode=cubic"},
        {"resize:size=8,dims=3", "dims=3 needs a volume"},
        {"pool", "kernel or size is needed"},
        {"pool:kernel=21", "kernel=21 is larger than the 20x30 map; use a kernel from 1 to 20"},
        {"pool:kernel=8,dilation=3", "use a kernel from 1 to 7"},
        {"pool:kernel=3,padding=2", "use a padding from 0 to 1"},
        {"pool:kernel=2,size=3", "kernel applies only without size"},
        {"pool:mode=avg,kernel=2,dilation=2", "dilation applies only with mode=max"},
    };
    for (const auto& [step, message] : cases) {
        EXPECT_THAT(refusal_of([&] { output_shape({step}, {1, 3, 20, 30}); }), HasSubstr(message)) << step;
    }
}

TEST(Step, ShapesFlowThroughAPipeline) {
    EXPECT_EQ(output_shape({"resize:size=224x160", "scatter:J=3", "pool:kernel=2"}, {2, 3, 50, 50}),
              (Shape{2, 3, 217, 14, 10}));
    EXPECT_EQ(output_shape({"scatter:J=3,L=4,order=1,oversampling=1"}, {1, 1, 33, 47}),
              (Shape{1, 1, 13, 8, 10}));
}

TEST(Step, PathsAreNeitherMixedNorScatteredAgain) {
    const Shape input{1, 1, 64, 64};
    EXPECT_THAT(refusal_of([&] { output_shape({"scatter", "pool:kernel=2,dims=3"}, input); }),
                HasSubstr("would mix scattering paths"));
    EXPECT_THAT(refusal_of([&] { output_shape({"scatter", "scatter"}, input); }),
                HasSubstr("must be images"));
}

TEST(Step, ASignatureSaysWhatEachAxisIs) {
    using enum Axis::Role;
    const Signature maps = trace(parse_steps({"resize:scale=0.5", "scatter:J=2,L=2"}), {2, 3, 32, 48}).back();
    EXPECT_EQ(maps.lengths(Path), (Shape{9}));
    EXPECT_EQ(maps.lengths(Space), (Shape{4, 6}));
    EXPECT_EQ(maps.columns().placement.spacing, 8);
    EXPECT_EQ(maps.columns().unit, "px");
    const Signature volume = trace(parse_steps({"pool:kernel=3x1x1,dims=3"}), {2, 3, 27, 4, 6}).back();
    EXPECT_EQ(volume.shape(), maps.shape());
    EXPECT_EQ(volume.lengths(Space), (Shape{9, 4, 6}));
    EXPECT_EQ(volume.axes[2].placement.spacing, 3);
}

TEST(Step, MeansOfFilledHolesCarryOneWarning) {
    Signature input{1, 1, 16, 16};
    input.filled_file = "sky.fits";
    EXPECT_THAT(trace(parse_steps({"scatter"}), input).back().warnings, testing::IsEmpty());
    EXPECT_THAT(trace(parse_steps({"scatter:average=global", "pool:size=1"}), input).back().warnings,
                testing::ElementsAre(HasSubstr("'sky.fits' has holes that were filled")));
}

}  // namespace
}  // namespace scatterscope::test
