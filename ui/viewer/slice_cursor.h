#pragma once

#include "ui/viewer/camera.h"
#include "ui/viewer/sliced_volume.h"

namespace scatterscope::ui {

/// The point that linked slices pass through. It is kept by the axes' placements, so that it is the same
/// place in a volume and in a resized copy.
class SliceCursor : public QObject {
    Q_OBJECT

public:
    /// Of the camera, only the zoom counts.
    SliceCursor(Camera& zooming, QObject* parent) : QObject(parent), camera(zooming) {
        connect(&camera, &Camera::moved, this, [this] {
            centre_ = place_;
            emit moved();
        });
    }

    /// Until it is moved, it is at the middle.
    [[nodiscard]] Voxel voxel_in(const SlicedVolume& slices) const { return nearest(place_, slices); }
    /// What zoomed slices have in their middle. It stays during a drag, or the picture would run away.
    [[nodiscard]] Voxel centre_in(const SlicedVolume& slices) const { return nearest(centre_, slices); }

    void move_to(const SlicedVolume& slices, const Voxel& voxel, bool recentres) {
        for (std::size_t axis = 0; axis < voxel.size(); ++axis) {
            // Rounding to a coarse volume's voxels must not shift the slices of a fine one.
            if (const Index wanted = std::clamp<Index>(voxel[axis], 0, slices.axes[axis].length - 1);
                wanted != voxel_in(slices)[axis]) {
                place_[axis] = slices.axes[axis].placement.at(static_cast<double>(wanted));
                centre_[axis] = recentres ? place_[axis] : centre_[axis];
            }
        }
        emit moved();
    }

    void reset() {
        place_ = {};
        camera.fit();
    }

    Camera& camera;

signals:
    void moved();
    /// The place and the value under the pointer, or nothing once it has left.
    void pointed(const QString& text);

private:
    using Place = std::array<std::optional<double>, 3>;

    static Voxel nearest(const Place& place, const SlicedVolume& slices) {
        Voxel voxel{};
        std::ranges::transform(
            place, slices.axes, voxel.begin(), [](std::optional<double> position, const Axis& axis) {
                return position ? std::clamp<Index>(std::lround(axis.placement.sample_at(*position)), 0,
                                                    axis.length - 1)
                                : axis.length / 2;
            });
        return voxel;
    }

    Place place_;
    Place centre_;
};

}  // namespace scatterscope::ui
