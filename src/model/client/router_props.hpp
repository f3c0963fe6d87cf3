#pragma once

#include "model/client/probe.hpp"
