#include "ui/document/view_file.h"

namespace scatterscope::ui {
namespace {

constexpr std::array gamma_limits{0.1, 10.0};

Json describe_contrast(const Contrast& contrast) {
    return {{"limits", name_of(contrast.limits, Contrast::limit_names)},
            {"low", contrast.fixed.low},
            {"high", contrast.fixed.high},
            {"low_percentile", contrast.percentiles.low},
            {"high_percentile", contrast.percentiles.high},
            {"stretch", name_of(contrast.stretch, stretch_names)},
            {"gamma", contrast.gamma}};
}

Contrast read_contrast(const Json& json, const Contrast& usual) {
    return {enum_field<Contrast::Limits>(json, "limits", Contrast::limit_names),
            {limited_field(json, "low_percentile", usual.percentiles.low, {0, 100}),
             limited_field(json, "high_percentile", usual.percentiles.high, {0, 100})},
            {field_or(json, "low", usual.fixed.low), field_or(json, "high", usual.fixed.high)},
            enum_field<Stretch>(json, "stretch", stretch_names),
            limited_field(json, "gamma", usual.gamma, gamma_limits)};
}

HarmonicChoice read_harmonic(const Json& json) {
    constexpr Index most = 100;
    const HarmonicChoice usual;
    return {clamped_field(json, "scale", usual.scale, 0, most),
            clamped_field(json, "second_scale", usual.second_scale, HarmonicChoice::none, most),
            clamped_field(json, "degree", usual.degree, 0, most),
            limited_field(json, "power", usual.power, {0, most})};
}

}  // namespace

Json describe_view(const ViewSettings& view, TabId tab) {
    return {{"tab", name_of(tab, tab_ids)},
            {"image", view.batch_index},
            {"channel", view.channel},
            {"map", view.map},
            {"colours", name_of(view.colours, colour_map_names)},
            {"range", view.by_order ? "order" : "map"},
            {"map_contrast", describe_contrast(view.maps)},
            {"input_contrast", describe_contrast(view.input)},
            {"log", view.log_axes},
            {"overlay", view.overlay},
            {"modulus", view.modulus},
            {"band", view.band},
            {"harmonic",
             {{"scale", view.harmonic.scale},
              {"second_scale", view.harmonic.second_scale},
              {"degree", view.harmonic.degree},
              {"power", view.harmonic.power}}}};
}

ViewSettings read_view(const Json& json) {
    constexpr Index most = 1'000'000'000;
    enum class Range : std::uint8_t { Map, Order, Fixed };
    const ViewSettings usual;
    const auto range = enum_field<Range>(json, "range", std::array{"map", "order", "fixed"});
    ViewSettings view{clamped_field(json, "image", 0, 0, most),
                      clamped_field(json, "channel", 0, 0, most),
                      field_or(json, "map", usual.map),
                      enum_field<ColourMap>(json, "colours", colour_map_names),
                      range == Range::Order,
                      read_contrast(field_or(json, "map_contrast", json), usual.maps),
                      read_contrast(field_or(json, "input_contrast", Json::object()), usual.input),
                      field_or(json, "log", usual.log_axes),
                      field_or(json, "overlay", usual.overlay),
                      field_or(json, "modulus", usual.modulus),
                      limited_field(json, "band", 0, {0, 1e12}),
                      read_harmonic(field_or(json, "harmonic", Json::object()))};
    // The first release kept the maps' contrast in the view's own keys.
    if (!json.contains("map_contrast")) {
        view.maps.limits = range == Range::Fixed ? Contrast::Limits::Fixed : Contrast::Limits::Auto;
        view.maps.stretch = view.log_axes ? Stretch::Log : Stretch::Auto;
    }
    return view;
}

Json describe_preferences(const Preferences& preferences) {
    Json panes = Json::object();
    for (std::size_t pane = 0; pane < pane_names.size(); ++pane) {
        panes[pane_names[pane]] = preferences.open_panes.contains(static_cast<Pane>(pane));
    }
    const FigureStyle& figure = preferences.figure;
    return {{"theme", name_of(preferences.theme, theme_names)},
            {"panes", panes},
            {"figure",
             {{"width_mm", figure.width_mm},
              {"font_points", figure.font_points},
              {"dpi", figure.dpi},
              {"dark", figure.dark},
              {"caption", figure.caption}}}};
}

Preferences read_preferences(const Json& json) {
    const Preferences usual;
    const Json figure = field_or(json, "figure", Json::object());
    Preferences preferences{
        enum_field<Theme>(json, "theme", theme_names),
        {},
        {limited_field(figure, "width_mm", usual.figure.width_mm, FigureStyle::width_limits),
         limited_field(figure, "font_points", usual.figure.font_points, FigureStyle::font_limits),
         limited_field(figure, "dpi", usual.figure.dpi, FigureStyle::dpi_limits),
         field_or(figure, "dark", usual.figure.dark), field_or(figure, "caption", usual.figure.caption)}};
    for (std::size_t number = 0; number < pane_names.size(); ++number) {
        if (const auto pane = static_cast<Pane>(number);
            field_or(field_or(json, "panes", Json::object()), pane_names[number],
                     usual.open_panes.contains(pane))) {
            preferences.open_panes.insert(pane);
        }
    }
    return preferences;
}

}  // namespace scatterscope::ui
