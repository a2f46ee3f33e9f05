// Removing noise, filling gaps and writing FITS, from the command line.

#include "tests/support/fields.h"
#include "engine/synthesis/noise_model.h"
#include "tests/app/cli_fixture.h"
#include "tests/support/fits_unit.h"

namespace scatterscope::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class RealFields : public Cli {
protected:
    RealFields() {
        folder.write("true.npy", field);
        folder.write("noise.npy", noise.draw(field, 1, {0, 16}));
        Tensor data = noise.draw(field, 2, {0, 1});
        folder.write("pure.npy", data);
        std::ranges::transform(data.values<float>(), field.values<float>(), data.values<float>().begin(),
                               std::plus());
        folder.write("data.npy", data);
    }

    [[nodiscard]] Image read(const std::string& name) const {
        return read_image(folder / name, {.non_finite = NonFinite::Keep});
    }

    /// Of the finest scale's ln P00, from the true field's.
    double error_of_power(const std::string& name) {
        EXPECT_EQ(run("run true.npy " + name + " -s covariance:J=3,isotropic=true -o entries.npy"), 0)
            << errors();
        const Tensor entries = read("entries.npy").values;
        return entries.values<float>()[entries.size() / 2 + 1] - entries.values<float>()[1];
    }

    /// 32 by 32 unsigned samples in each plane, with coordinates, and a blank block in the first.
    void write_sky(const std::string& name, Index planes,
                   std::vector<std::pair<std::string, std::string>> more = {}) {
        std::string data;
        for (Index at = 0; const double value : values_of(log_normal_fields(planes, 32, 1))) {
            const bool blank = at / 32 > 9 && at / 32 < 15 && at % 32 > 9 && at % 32 < 15;
            const auto stored =
                static_cast<std::uint16_t>(blank ? 0x8000 : 0x8001 + std::lround(1000 * value));
            data += {static_cast<char>(stored >> 8U), static_cast<char>(stored)};
            ++at;
        }
        more.insert(more.begin(), {{"SIMPLE", "T"},
                                   {"BITPIX", "16"},
                                   {"NAXIS", "3"},
                                   {"NAXIS1", "32"},
                                   {"NAXIS2", "32"},
                                   {"NAXIS3", std::to_string(planes)},
                                   {"BZERO", "32768"},
                                   {"BLANK", "-32768"},
                                   {"CTYPE1", "'RA---TAN'"},
                                   {"CRPIX1", "10.5"},
                                   {"CRPIX2", "4.5"},
                                   {"CRVAL1", "83.6"},
                                   {"CD1_1", "-0.25"},
                                   {"CD1_2", "0.125"},
                                   {"CD2_2", "0.5"}});
        folder.write(name, fits_unit(more, data));
    }

    [[nodiscard]] double keyword(const std::string& name, const std::string& key) const {
        const Image image = read(name);
        for (const std::string& card : image.fits->cards) {
            if (card.starts_with(key + " ")) {
                return std::stod(card.substr(10));
            }
        }
        return NAN;
    }

    const Tensor field = log_normal_fields(1, 64, 1);
    const NoiseModel noise{{0.8}};
};

TEST_F(RealFields, NoiseIsRemovedByItsDeviationOrItsSamples) {
    EXPECT_GT(error_of_power("data.npy"), 0.5);
    for (const std::string options :
         {"--noise-sigma 0.8 -s covariance:J=3", "--noise noise.npy -s covariance:J=3",
          "--noise-sigma 0.8 -s scatter:J=3,L=4,average=global"}) {
        ASSERT_EQ(run("denoise data.npy -o clean.npy " + options), 0) << errors();
        EXPECT_THAT(output(), HasSubstr("its finest details are not the true ones"));
        EXPECT_THAT(output(), Not(HasSubstr("no more power")));
        EXPECT_EQ(json("clean.json")["synthesis"]["kind"], "denoised");
        EXPECT_NEAR(error_of_power("clean.npy"), 0, 0.15) << options;
    }
}

TEST_F(RealFields, DataThatIsOnlyNoiseIsSaidToBeAndLosesNearlyAllOfIt) {
    ASSERT_EQ(run("denoise pure.npy --noise noise.npy -s covariance:J=3 -o left.npy"), 0) << errors();
    EXPECT_THAT(output(), HasSubstr("no more power than its noise at any wavelength"));
    EXPECT_THAT(output(), Not(HasSubstr("has the statistics")));
    const Tensor left = run_steps(read("left.npy").values, {"covariance:J=3,isotropic=true"});
    const Tensor before = run_steps(read("pure.npy").values, {"covariance:J=3,isotropic=true"});
    EXPECT_LT(left.values<float>()[1] - before.values<float>()[1], std::log(0.06));
}

TEST_F(RealFields, NoiseThatCannotBeTheDatasIsRefusedAndNothingIsWritten) {
    folder.write("small.npy", random_tensor({5, 32, 32}, DType::Float32, 1));
    folder.write("flat.npy", tensor_of({64, 64}, std::vector<double>(4096, 0.3)));
    folder.write("holed.npy", tensor_of({64, 64}, std::vector<double>(4096, NAN)));
    write_sky("sky.fits", 1);
    const std::vector<std::string> before = folder.names();
    for (const auto& [arguments, cause] :
         {std::pair{"data.npy --noise small.npy -s covariance -o o.npy", "another size"},
          {"data.npy --noise flat.npy -s covariance -o o.npy", "no variance"},
          {"data.npy --noise holed.npy -s covariance -o o.npy", "NaN"},
          {"data.npy --noise-sigma 0 -s covariance -o o.npy", "no variance"},
          {"data.npy --noise-sigma nan -s covariance -o o.npy", "must be"},
          {"data.npy --noise-sigma 1.2 -s covariance -o o.npy",
           "too strong: at wavelengths of 2 to 4 pixels"},
          {"data.npy --noise-sigma 0.1,0.2 -s covariance -o o.npy", "1 channel"},
          {"data.npy --noise-sigma 25 -s covariance -o o.npy", "the data's units"},
          {"data.npy --noise-sigma 1 --noise noise.npy -s covariance -o o.npy", "excludes"},
          {"data.npy -s covariance -o o.npy", "--noise-sigma"},
          {"data.npy --noise-sigma 0.8 -s scatter -o o.npy", "whole image"},
          {"data.npy --noise-sigma 0.8 -s log -s covariance -o o.npy", "apply it to the estimate"},
          {"data.npy --noise noise.npy -s covariance -o noise.npy", "also an input"},
          {"sky.fits --non-finite mask --noise small.npy -s covariance -o o.npy", "--fits-rows"}}) {
        EXPECT_EQ(run(std::string("denoise ") + arguments), 2) << arguments;
        EXPECT_THAT(errors(), HasSubstr(cause)) << arguments;
    }
    EXPECT_EQ(run("synthesize data.npy --fill-gaps -s covariance -o o.npy"), 2);
    EXPECT_THAT(errors(), HasSubstr("no gaps"));
    EXPECT_EQ(folder.names(), before);
}

TEST_F(RealFields, AFilledCubeKeepsItsOtherPixelsItsUnitsAndItsCoordinates) {
    write_sky("sky.fits", 2);
    for (const std::string options : {"", " --axes chw", " --fits-rows stored"}) {
        ASSERT_EQ(
            run("synthesize sky.fits --fill-gaps -s covariance --iterations 5 -o filled.fits" + options), 0)
            << errors();
        const Image filled = read("filled.fits");
        ASSERT_EQ(filled.values.shape(), (Shape{2, 1, 32, 32}));
        Index gaps = 0;
        for (Index at = 0; const double given : values_of(read("sky.fits").values)) {
            const float made = filled.values.values<float>()[at++];
            gaps += std::isnan(given) ? 1 : 0;
            EXPECT_TRUE(std::isnan(given) ? std::isfinite(made) : made == std::round(65535 * given))
                << options << at;
        }
        EXPECT_EQ(gaps, 25);
        EXPECT_THAT(filled.fits->cards, Contains(StartsWith("CTYPE1  = 'RA---TAN'")));
        EXPECT_THAT(filled.fits->cards, Contains(HasSubstr("HISTORY Scatterscope")));
        EXPECT_EQ(keyword("filled.fits", "CRPIX2"), 4.5);
    }
}

TEST_F(RealFields, FillingKeepsDeepPixelsAndPassesOverABlankPage) {
    std::vector<double> values = values_of(log_normal_fields(3, 32, 1));
    std::ranges::for_each(values, [](double& value) { value = 1000 + value / 1000; });
    values[500] = NAN;
    std::fill_n(&values[1024], 1024, NAN);
    folder.write("deep.npy", tensor_of({3, 1, 32, 32}, values, DType::Float64));
    ASSERT_EQ(run("synthesize deep.npy --fill-gaps -s covariance -o filled.npy"), 0) << errors();
    EXPECT_THAT(output(), HasSubstr("page 1: every pixel is missing"));
    const std::vector<double> filled = values_of(
        read_input(folder / "filled.npy", {.non_finite = NonFinite::Keep, .dtype = DType::Float64}));
    const auto [low, high] = std::ranges::minmax({values[468], values[499], values[501], values[532]});
    EXPECT_TRUE(filled[500] > low && filled[500] < high);
    values[500] = filled[500];
    EXPECT_THAT(filled, testing::Pointwise(testing::NanSensitiveDoubleEq(), values));

    write_sky("sky.fits", 1);
    ASSERT_EQ(run("synthesize sky.fits --fill-gaps -s covariance --iterations 2 -o deep.png"), 0) << errors();
    EXPECT_EQ(read("deep.png").values.values<float>()[0], read("sky.fits").values.values<float>()[0]);
}

TEST_F(RealFields, FitsNoiseIsInTheUnitsOfFitsDataHoweverEachIsStored) {
    write_sky("sky.fits", 1);
    ASSERT_EQ(run("synthesize sky.fits --fill-gaps -s covariance --iterations 0 -o floats.fits"), 0)
        << errors();
    ASSERT_EQ(
        run("denoise sky.fits --non-finite mask --noise floats.fits -s covariance --iterations 1 -o o.npy"),
        0)
        << errors();
    EXPECT_THAT(output(), HasSubstr("no more power than its noise at any wavelength"));
    ASSERT_EQ(run("denoise floats.fits --noise-sigma 0.01 -s covariance --iterations 1 -o o.npy"), 0)
        << errors();
    EXPECT_THAT(output(), HasSubstr("check the noise's units"));
}

TEST_F(RealFields, ResizingMovesTheCoordinatesOrIsRefusedIfTheyAreDistorted) {
    const std::string command =
        " --non-finite mask --noise-sigma 0.002 --iterations 2 -s resize:size=16x32,mode=area -s "
        "covariance:J=1 -o ";
    write_sky("sky.fits", 1);
    ASSERT_EQ(run("denoise sky.fits" + command + "half.fits"), 0) << errors();
    for (const auto& [key, value] : {std::pair{"CRPIX1", 10.5},
                                     {"CRPIX2", 2.5},
                                     {"CRVAL1", 83.6},
                                     {"CD1_1", -0.25},
                                     {"CD1_2", 0.25},
                                     {"CD2_2", 1.0}}) {
        EXPECT_EQ(keyword("half.fits", key), value) << key;
    }
    write_sky("bent.fits", 1, {{"A_ORDER", "2"}});
    EXPECT_EQ(run("denoise bent.fits" + command + "wrong.fits"), 2);
    EXPECT_THAT(errors(), HasSubstr("distortion"));
}

TEST_F(RealFields, TheBandsOfACubeAreCrossedInATable) {
    write_sky("sky.fits", 2);
    ASSERT_EQ(
        run("features sky.fits --axes chw --non-finite mask -s covariance:J=1,L=2,cross=true -o table.csv"),
        0)
        << errors();
    const std::string table = read_file(folder / "table.csv");
    EXPECT_THAT(table, HasSubstr(",mean_over_std_c0,P00_c0_j0_l0,"));
    EXPECT_THAT(table, HasSubstr(",C11_c1_c0_j0_l1_j0_l1_j0_l1_im"));
    EXPECT_EQ(std::ranges::count(table, '\n'), 2);
    ASSERT_EQ(run("bench --shape 1x4x16x16 -s covariance:cross=true --backward --rounds 2 -o p.json"), 0)
        << errors();
    EXPECT_THAT(output(), testing::ContainsRegex("Within [0-9.]+e-0[5-9] of reference"));
}

}  // namespace
}  // namespace scatterscope::test
